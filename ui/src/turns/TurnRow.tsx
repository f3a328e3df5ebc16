import { Eraser, Flag, GitCommitVertical, History, TriangleAlert, Undo2 } from "lucide-react";
import type { MouseEvent } from "react";
import type { Rewind, Turn } from "../api/generated";
import { IconButton } from "../design/Button";
import { StatusMark, StatusWord } from "../design/Status";
import { clockTime } from "../design/time";
import { count, sentence } from "../design/wording";
import { LineCounts } from "../tasks/LineCounts";
import { dollars } from "../usage/money";
import { askToRewind } from "./actions";
import { describeStep, turnStatus, turnTitle } from "./wording";

const MARKS = { agent: Flag, marked: Flag, restore: History, revert: Undo2, discard: Eraser };

interface Props {
  task: string;
  turn: Turn;
  /** Tab reaches the buttons of that row alone. */
  atCursor: boolean;
}

export function TurnRow({ task, turn, atCursor }: Props) {
  const status = turnStatus(turn);
  const Mark = MARKS[turn.kind];
  return (
    <>
      {status ? <StatusMark tone={status.tone} /> : <Mark />}
      <div className="grow">
        <div className="turn-heading">
          <span>Turn {turn.turn}</span>
          {status && <StatusWord {...status} />}
          <time className="grow truncate">{clockTime(turn.started_at)}</time>
          {turn.ended_at !== null && <Buttons {...{ task, turn, atCursor }} />}
        </div>
        <p className="turn-prompt" title={turnTitle(turn)}>
          {turnTitle(turn)}
        </p>
        <Figures turn={turn} />
        <Warnings turn={turn} />
      </div>
    </>
  );
}

function Buttons({ task, turn: { turn, changes }, atCursor }: Props) {
  const button = (how: Rewind) => ({
    label: describeStep({ task, turn, how }).title,
    tabIndex: atCursor ? 0 : -1,
    onClick: (event: MouseEvent) => {
      event.stopPropagation();
      askToRewind({ task, turn, how });
    },
  });
  return (
    <span className="turn-buttons">
      <IconButton icon={History} {...button("restore")} />
      {changes?.files !== 0 && <IconButton icon={Undo2} {...button("revert")} />}
    </span>
  );
}

function Figures({ turn: { changes, cost_usd } }: { turn: Turn }) {
  if (!changes && cost_usd === null) return null;
  return (
    <div className="turn-figures">
      {changes && <span>{changes.files > 0 ? count(changes.files, "file") : "No changes"}</span>}
      {changes && changes.files > 0 && <LineCounts {...changes} />}
      {cost_usd !== null && <span className="turn-cost">{dollars(cost_usd)}</span>}
    </div>
  );
}

function Warnings({ turn: { end, caveat, left_out } }: { turn: Turn }) {
  const lines = [
    end?.outcome !== "completed" && end?.message,
    caveat,
    left_out.length > 0 && `${count(left_out.length, "file")} left out, which its diff names`,
  ].filter((line) => typeof line === "string");
  return lines.map((line) => (
    <p key={line} className="turn-warning" title={line}>
      <TriangleAlert />
      <span>{sentence(line)}</span>
    </p>
  ));
}

export function BeginningRow() {
  return (
    <>
      <GitCommitVertical />
      <div className="turn-heading grow">Restore to the beginning</div>
    </>
  );
}
