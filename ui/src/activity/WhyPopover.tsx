import "./activity.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Activity, BackgroundProcess, Session, StateChange } from "../api/generated";
import { explanationQuery } from "../api/queries";
import { Elapsed } from "../design/Elapsed";
import { ErrorNotice, Notice } from "../design/Notice";
import { Prose } from "../design/Prose";
import { StatusMark } from "../design/Status";
import { clockTime } from "../design/time";
import { Popover } from "../dialogs/Popover";
import { sessionStatus } from "../sessions/status";
import { describeTurn, STATES } from "./states";

const MOST_CHANGES = 8;

/** Why Berth believes what it shows of a session. */
export function WhyPopover({ session }: { session: Session }) {
  const { activity } = session;
  const { tone, word } = sessionStatus(session);
  const { data, error } = useQuery({
    ...explanationQuery(session),
    placeholderData: keepPreviousData,
  });
  return (
    <Popover label={`Status of ${session.name}`} session={session.id}>
      <header>
        <StatusMark tone={tone} />
        <h2>{word}</h2>
        <span className="grow truncate muted">{session.name}</span>
        {activity.since > 0 && <Elapsed since={activity.since} />}
      </header>
      <div className="popover-body" tabIndex={-1} data-default>
        <Present activity={activity} />
        {error && <ErrorNotice error={error} />}
        {data && data.background.length > 0 && <Background processes={data.background} />}
        {data && data.changes.length > 0 && <Changes changes={data.changes} />}
      </div>
    </Popover>
  );
}

function Present({ activity }: { activity: Activity }) {
  const { reason, detail, degraded, last_turn: turn } = activity;
  const times: [string, number | null][] = [
    ["The rate limit resets at", activity.resets_at],
    ["Berth tells it to go on at", activity.continues_at],
    ["Snoozed until", activity.snoozed_until],
  ];
  return (
    <>
      <div className="selectable">
        <p>
          <Prose text={reason} />
        </p>
        {times.map(([what, at]) => at !== null && <p key={what}>{`${what} ${clockTime(at)}.`}</p>)}
      </div>
      {detail && <blockquote className="agent-words selectable">{detail}</blockquote>}
      {degraded.length > 0 && (
        <Notice tone="warning" title="Degraded" lines={[degraded.join("\n")]} />
      )}
      {turn && (
        <Section title="Last turn">
          <li>
            <span className="grow">{describeTurn(turn)}</span>
            <span className="status-word">{clockTime(turn.ended_at)}</span>
          </li>
        </Section>
      )}
    </>
  );
}

function Background({ processes }: { processes: BackgroundProcess[] }) {
  return (
    <Section title="Still running in the background">
      {processes.map(({ pid, command }) => (
        <li key={pid}>
          <code className="grow truncate selectable" title={command}>
            {command}
          </code>
          <span className="status-word selectable">pid {pid}</span>
        </li>
      ))}
    </Section>
  );
}

function Changes({ changes }: { changes: StateChange[] }) {
  const newestFirst = changes.slice(-MOST_CHANGES).toReversed();
  return (
    <Section title="Recent changes">
      {newestFirst.map(({ at, state, reason }, index) => (
        <li key={index}>
          <StatusMark tone={STATES[state].tone} />
          <span className="grow">
            {STATES[state].word}{" "}
            <span className="muted">
              <Prose text={reason} />
            </span>
          </span>
          <span className="status-word">{clockTime(at)}</span>
        </li>
      ))}
    </Section>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="why-section" aria-label={title}>
      <h3>{title}</h3>
      <ul>{children}</ul>
    </section>
  );
}
