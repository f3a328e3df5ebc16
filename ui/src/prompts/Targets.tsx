import type { Session } from "../api/generated";
import { Choice } from "../design/Form";
import { StatusMark, StatusWord } from "../design/Status";
import { MachineTag } from "../machines/MachineTag";
import { sessionStatus } from "../sessions/status";
import { seatOf } from "../sessions/tabs";
import { type Facts, titleOf } from "../workspace/place";

interface Props {
  candidates: Session[];
  facts: Facts;
  /** By seat. */
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

export function Targets({ candidates, facts, chosen, onChange }: Props) {
  if (candidates.length === 0) {
    return <p className="card composer-nothing muted">No agent is running. Start one in a task.</p>;
  }
  const toggle = (seat: string, on: boolean) =>
    onChange(on ? [...chosen, seat] : chosen.filter((other) => other !== seat));
  return (
    <div className="card composer-list" role="group" aria-label="Send to">
      {candidates.map((session) => (
        <Choice
          key={seatOf(session)}
          type="checkbox"
          label={<Target session={session} title={titleOf(session, facts)} />}
          checked={chosen.includes(seatOf(session))}
          onChange={(event) => toggle(seatOf(session), event.target.checked)}
        />
      ))}
    </div>
  );
}

function Target({ session, title }: { session: Session; title: string }) {
  const status = sessionStatus(session);
  return (
    <span className="composer-target">
      <span className="truncate">{title}</span>
      <span className="grow truncate muted">{!title.endsWith(session.name) && session.name}</span>
      <MachineTag machine={session.machine} />
      <StatusWord {...status} />
      <StatusMark tone={status.tone} />
    </span>
  );
}
