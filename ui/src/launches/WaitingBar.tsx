import { Play } from "lucide-react";
import type { QueuedLaunch, Session } from "../api/generated";
import { Shortcut } from "../commands/Shortcut";
import { Button } from "../design/Button";
import { Prose } from "../design/Prose";
import { StatusMark } from "../design/Status";
import { resumeSession } from "../sessions/actions";
import { cancelResumes } from "./resumes";
import { waitsBecause } from "./status";

/** Sits under the output of a session that waits to be resumed. */
export function WaitingBar({ session, launch }: { session: Session; launch: QueuedLaunch }) {
  return (
    <div className="outcome-bar waiting">
      <StatusMark tone={launch.is_halted ? "stalled" : "queued"} />
      <output className="grow" aria-label="Outcome">
        {launch.is_halted ? "Halted: it will not resume by itself" : "Queued to resume"}
        <p className="waits-because">
          <Prose text={waitsBecause(launch)} />
        </p>
      </output>
      <Button variant="primary" onClick={() => void resumeSession(session)}>
        <Play />
        Resume now
        <Shortcut command="session.resume" />
      </Button>
      <Button onClick={() => void cancelResumes([session])}>Cancel</Button>
    </div>
  );
}
