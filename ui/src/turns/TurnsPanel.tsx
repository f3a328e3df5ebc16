import "./turns.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Flag } from "lucide-react";
import { useMemo, useState } from "react";
import type { Task, Turn } from "../api/generated";
import { Button } from "../design/Button";
import { CursorList } from "../design/CursorList";
import { ErrorNotice } from "../design/Notice";
import { count } from "../design/wording";
import { openReview } from "../review/open";
import { useWorktreeStatus } from "../worktree/status";
import { askToRewind, endTurn } from "./actions";
import { turnsQuery } from "./queries";
import { BeginningRow, TurnRow } from "./TurnRow";

interface Row {
  id: string;
  /** Absent for the task's beginning. */
  turn?: Turn;
}

export function TurnsPanel({ task }: { task: Task }) {
  const { data: turns, error, refetch } = useQuery(turnsQuery(task.id));
  const status = useWorktreeStatus(task.id).data;
  const ending = useMutation({ mutationFn: () => endTurn(task.id) });
  if (status && !status.git && !status.error) {
    return (
      <p className="nothing-found">Turns are kept in git, and this folder is not a repository.</p>
    );
  }
  return (
    <>
      <div className="side-tools">
        <span className="grow hint">{turns && count(turns.length, "turn")}</span>
        <Button
          variant="quiet"
          title="Makes a turn of all that has changed since the last one"
          disabled={ending.isPending}
          onClick={() => ending.mutate()}
        >
          <Flag />
          End turn now
        </Button>
      </div>
      {error && (
        <ErrorNotice banner error={error}>
          <Button onClick={() => void refetch()}>Try again</Button>
        </ErrorNotice>
      )}
      {turns?.length === 0 && (
        <p className="nothing-found">
          No turns yet. The files are saved before and after each of an agent’s turns, so you can
          see what it did and take it back.
        </p>
      )}
      {turns && turns.length > 0 && <Timeline task={task.id} turns={turns} />}
    </>
  );
}

function Timeline({ task, turns }: { task: string; turns: Turn[] }) {
  const [cursor, setCursor] = useState<string>();
  const rows = useMemo<Row[]>(
    () => [...turns.map((turn) => ({ id: String(turn.turn), turn })).toReversed(), { id: "0" }],
    [turns],
  );
  const choose = ({ turn }: Row) =>
    turn
      ? openReview(task, { kind: "turn", number: turn.turn })
      : askToRewind({ task, turn: 0, how: "restore" });
  return (
    <CursorList
      label="Turns"
      rows={rows}
      rowHeight={68}
      cursor={cursor}
      onCursor={setCursor}
      onChoose={choose}
      attributes={() => ({ className: "turn" })}
    >
      {({ turn }, atCursor) =>
        turn ? <TurnRow {...{ task, turn, atCursor }} /> : <BeginningRow />
      }
    </CursorList>
  );
}
