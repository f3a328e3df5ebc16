import "./inbox.css";
import { AlarmClock, Inbox as Tray } from "lucide-react";
import { useRef, useState } from "react";
import { Shortcut } from "../commands/Shortcut";
import { Button } from "../design/Button";
import { moveFocusInTree } from "../sidebar/focus";
import { type Facts, titleOf } from "../workspace/place";
import { endSnoozes, goToNextWaiting } from "./actions";
import { useHeldHeight, usePointer } from "./holding";
import { InboxRow } from "./InboxRow";
import { isSnoozed, nextRows, waitingOf } from "./waiting";

/** It is there even when empty, so that the first to need the user moves nothing. */
export function Inbox({ facts }: { facts: Facts }) {
  const waiting = waitingOf(facts.sessions).map(({ id }) => id);
  const snoozed = facts.sessions.filter(isSnoozed);
  return (
    <section className="inbox" aria-label="Inbox">
      <div className="inbox-heading">
        <button type="button" className="row grow inbox-entry" onClick={goToNextWaiting}>
          <Tray />
          <span className="truncate">Needs you</span>
          {waiting.length > 0 && <span className="inbox-count">{waiting.length}</span>}
          <span className="grow" />
          <Shortcut command="inbox.next" />
        </button>
        {snoozed.length > 0 && (
          <Button
            variant="quiet"
            aria-label="End every snooze"
            title={`${snoozed.length} snoozed. End every snooze`}
            onClick={() => endSnoozes(snoozed)}
          >
            <AlarmClock />
            {snoozed.length}
          </Button>
        )}
      </div>
      <Rows {...{ facts, waiting }} />
    </section>
  );
}

function Rows({ facts, waiting }: { facts: Facts; waiting: string[] }) {
  const pointer = usePointer();
  const held = pointer === "inbox";
  const [lastRows, setLastRows] = useState(waiting);
  const rows = nextRows(lastRows, waiting, held);
  if (rows !== lastRows) setLastRows(rows);
  const list = useRef<HTMLDivElement>(null);
  useHeldHeight(list, pointer !== "away");
  const sessions = rows.map((id) => facts.sessions.find((session) => session.id === id));
  // Whatever can move a row: those above it, and what they ask.
  const shapes = sessions.map((session, i) => `${rows[i]}:${session?.activity.request?.id}`);
  return (
    <div className="inbox-list" ref={list}>
      <div role="tree" aria-label="Needs you" onKeyDown={moveFocusInTree}>
        {sessions.map((session, index) => (
          <InboxRow
            key={rows[index]}
            title={session ? titleOf(session, facts) : "Closed"}
            above={shapes.slice(0, index).join()}
            {...{ session, held }}
          />
        ))}
      </div>
      {rows.length === 0 && <p className="inbox-empty">Nobody is waiting</p>}
    </div>
  );
}
