import "./verbatim.css";
import { useQuery } from "@tanstack/react-query";
import type { ScriptKind, Scripts, Task } from "../api/generated";
import { Dialog } from "../dialogs/Dialog";
import { useSubmit } from "../dialogs/useSubmit";
import { approveScripts, startScript } from "./actions";
import { scriptOf, unapprovedOf } from "./kinds";
import { scriptsQuery } from "./queries";
import { ScriptList } from "./ScriptList";

const EXAMPLES: Record<ScriptKind, string> = {
  setup: "npm ci",
  run: "npm run dev -- --port $PORT",
  check: "npm test",
  teardown: "docker compose down",
};

/** Shows a task's scripts, approves them, and then starts `toRun`. */
export function ScriptsDialog({ task, toRun }: { task: Task; toRun?: ScriptKind }) {
  const { data: scripts, error: unread } = useQuery(scriptsQuery({ task: task.id }));
  const { pending, error, submit } = useSubmit("Could not approve the scripts");
  const unapproved = unapprovedOf(scripts);
  const runnable = toRun && scriptOf(scripts, toRun)?.kind;
  const approve = async ({ project }: Scripts) => {
    await approveScripts(project, unapproved);
    if (runnable) await startScript(task, runnable);
  };
  const asked = scripts && unapproved.length > 0 && !unread;
  const label = runnable ? "Approve and run" : "Approve";
  return (
    <Dialog
      wide
      title="Scripts"
      description="They come from the repository and run as you, so each needs your approval, and needs it again when its text changes."
      error={error ?? unread}
      submit={
        asked ? { label, run: () => submit(() => approve(scripts)), disabled: pending } : undefined
      }
    >
      {/* The keyboard starts here, where a second Enter approves nothing. */}
      <div className="page-section scripts-body" tabIndex={-1} data-default>
        {scripts && <Listing {...{ scripts, toRun }} />}
      </div>
    </Dialog>
  );
}

function Listing({ scripts, toRun }: { scripts: Scripts; toRun?: ScriptKind }) {
  const file = <code className="selectable">{scripts.file}</code>;
  const wanted = toRun ?? scripts.scripts[0]?.kind ?? "setup";
  return (
    <>
      {scripts.scripts.length > 0 && <ScriptList marked scripts={scripts.scripts} />}
      {scriptOf(scripts, wanted) ? (
        <p className="hint">From {file}</p>
      ) : (
        <>
          <p className="hint">
            There is no {wanted} script yet. Add one like this to {file}
          </p>
          <pre className="verbatim selectable">{`[scripts]\n${wanted} = "${EXAMPLES[wanted]}"`}</pre>
        </>
      )}
    </>
  );
}
