import type { Session } from "../api/generated";
import { Choice } from "../design/Form";
import { StatusMark, StatusWord } from "../design/Status";
import { sessionStatus } from "../sessions/status";
import { type Facts, titleOf } from "../workspace/place";

interface Props {
  candidates: Session[];
  facts: Facts;
  /** By position. */
  chosen: number[];
  onChange: (chosen: number[]) => void;
}

export function Targets({ candidates, facts, chosen, onChange }: Props) {
  if (candidates.length === 0) {
    return <p className="card composer-nothing muted">No agent is running. Start one in a task.</p>;
  }
  const toggle = ({ position }: Session, on: boolean) =>
    onChange(on ? [...chosen, position] : chosen.filter((other) => other !== position));
  return (
    <div className="card composer-list" role="group" aria-label="Send to">
      {candidates.map((session) => (
        <Choice
          key={session.position}
          type="checkbox"
          label={<Target session={session} title={titleOf(session, facts)} />}
          checked={chosen.includes(session.position)}
          onChange={(event) => toggle(session, event.target.checked)}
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
      <StatusWord {...status} />
      <StatusMark tone={status.tone} />
    </span>
  );
}
