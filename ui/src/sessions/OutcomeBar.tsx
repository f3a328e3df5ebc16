import { Play, RotateCw } from "lucide-react";
import type { Session } from "../api/generated";
import { Shortcut } from "../commands/Shortcut";
import { Button } from "../design/Button";
import { StatusMark } from "../design/Status";
import { useLaunches } from "../launches/queue";
import { launchOf } from "../launches/status";
import { WaitingBar } from "../launches/WaitingBar";
import { canResume, closeSession, restartSession, resumeSession } from "./actions";
import { describeEnding } from "./status";
import { useSessionStatus } from "./transitions";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Sits under the output of a session that has ended. */
export function OutcomeBar({ session }: { session: Session }) {
  const { tone, word } = useSessionStatus(session);
  const busy = tone === "changing";
  const resumable = canResume(session);
  const launch = launchOf(useLaunches(), session);
  if (launch && !busy) return <WaitingBar session={session} launch={launch} />;
  return (
    <div className="outcome-bar">
      <StatusMark tone={tone} />
      <output className="truncate" aria-label="Outcome" title={describeEnding(session)}>
        {busy ? `${word}…` : describeEnding(session)}
      </output>
      <span className="grow truncate hint">
        {session.ended_at !== null && WHEN.format(session.ended_at)}
      </span>
      {resumable && (
        <Button variant="primary" disabled={busy} onClick={() => void resumeSession(session)}>
          <Play />
          Resume
          <Shortcut command="session.resume" />
        </Button>
      )}
      <Button disabled={busy} onClick={() => void restartSession(session)}>
        <RotateCw />
        Restart
        {!resumable && <Shortcut command="session.restart" />}
      </Button>
      <Button disabled={busy} onClick={() => void closeSession(session)}>
        Close
      </Button>
    </div>
  );
}
