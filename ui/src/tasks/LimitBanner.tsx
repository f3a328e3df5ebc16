import type { Session, Task } from "../api/generated";
import { Button } from "../design/Button";
import { Notice } from "../design/Notice";
import { sentence } from "../design/wording";
import { openDialog } from "../dialogs/store";
import { useIncidents } from "../health/incidents";
import { wasOverLimit } from "./overLimit";

/** Says why a task's sessions were stopped, until one runs again. */
export function LimitBanner({ task, sessions }: { task: Task; sessions: Session[] }) {
  const incidents = useIncidents();
  const note = task.notes.at(-1);
  if (!note || sessions.some(({ status }) => status === "running")) return null;
  if (!sessions.some((session) => wasOverLimit(session, incidents))) return null;
  return (
    <Notice banner tone="warning" title="Stopped for passing a limit" lines={[sentence(note)]}>
      {!task.machine && (
        <Button onClick={() => openDialog({ kind: "settings", section: "Limits" })}>
          Change the limits
        </Button>
      )}
    </Notice>
  );
}
