import { useQuery } from "@tanstack/react-query";
import { CheckCheck, Columns2, List, Rows2, Send, Undo2 } from "lucide-react";
import { memo } from "react";
import type { Comment, Diff, DiffScope } from "../api/generated";
import { Button, IconButton } from "../design/Button";
import { Select } from "../design/Form";
import { count } from "../design/wording";
import { changeLayout, useLayout } from "../layout/store";
import { askToRewind } from "../turns/actions";
import { turnsQuery } from "../turns/queries";
import { finishReview } from "./actions";
import { isUnsent } from "./comments/note";
import { ReceiptLine } from "./comments/NoteCard";
import { sendComments } from "./comments/sending";
import { setDesk } from "./desks";
import { TotalCounts } from "./FileName";
import { canFinish, scopeId, scopeName } from "./scopes";

interface Props {
  task: string;
  scope: DiffScope;
}

export function DeskHeader({ task, scope, diff }: Props & { diff: Diff | undefined }) {
  return (
    <div className="desk-bar desk-header">
      <ListButton />
      <ScopeSelect task={task} scope={scope} />
      {diff && diff.files.length > 0 && (
        <span className="desk-summary truncate">
          {count(diff.files.length, "file")} <TotalCounts files={diff.files} />
        </span>
      )}
      <span className="grow" />
      <LayoutButtons />
    </div>
  );
}

/** The Turns tab reaches the older ones. */
const MOST_TURNS = 20;

const ScopeSelect = memo(function ScopeSelect({ task, scope }: Props) {
  const turns = (useQuery(turnsQuery(task)).data ?? []).slice(-MOST_TURNS).toReversed();
  const kinds = ["base", "reviewed", "unstaged", "staged"] as const;
  const choices: { scope: DiffScope; note?: string }[] = [
    ...kinds.map((kind) => ({ scope: { kind } })),
    ...turns.map(({ turn, prompt }) => ({
      scope: { kind: "turn", number: turn } as const,
      note: prompt ?? undefined,
    })),
  ];
  const chosen = (id: string) => choices.find((choice) => scopeId(choice.scope) === id)?.scope;
  if (!chosen(scopeId(scope))) choices.push({ scope });
  return (
    <Select
      label="What to compare"
      options={choices.map((choice) => ({
        value: scopeId(choice.scope),
        label: scopeName(choice.scope),
        note: choice.note,
      }))}
      value={scopeId(scope)}
      onChange={(id) => setDesk(task, chosen(id) ?? scope)}
    />
  );
});

const ListButton = memo(function ListButton() {
  const isAsked = useLayout((layout) => layout.listsDiffFiles);
  return (
    <IconButton
      label="List the files"
      icon={List}
      aria-pressed={isAsked}
      onClick={() => changeLayout({ listsDiffFiles: !isAsked })}
    />
  );
});

const LayoutButtons = memo(function LayoutButtons() {
  const split = useLayout((layout) => layout.splitDiffs);
  return [false, true].map((splitDiffs) => (
    <IconButton
      key={String(splitDiffs)}
      label={splitDiffs ? "Split" : "Unified"}
      icon={splitDiffs ? Columns2 : Rows2}
      aria-pressed={split === splitDiffs}
      onClick={() => changeLayout({ splitDiffs })}
    />
  ));
});

export function DeskFooter(props: Props & { diff: Diff; comments: Comment[] }) {
  const { task, scope, diff, comments } = props;
  const { files } = diff;
  const viewed = files.filter((file) => file.viewed).length;
  const unsent = comments.filter(isUnsent).length;
  const receipt = comments.findLast((comment) => comment.receipt)?.receipt;
  if (files.length === 0 && unsent === 0 && !receipt) return null;
  return (
    <div className="desk-bar desk-footer">
      {files.length > 0 && (
        <span className="desk-summary">
          {viewed.toLocaleString("en")} of {files.length.toLocaleString("en")} viewed
        </span>
      )}
      <span className="grow" />
      {receipt && unsent === 0 && <ReceiptLine receipt={receipt} />}
      {unsent > 0 && (
        <Button variant="primary" onClick={() => void sendComments(task)}>
          <Send />
          Send {count(unsent, "comment")}
        </Button>
      )}
      {scope.kind === "turn" && files.length > 0 && (
        <Button onClick={() => askToRewind({ task, turn: scope.number, how: "revert" })}>
          <Undo2 />
          Revert this turn…
        </Button>
      )}
      {canFinish(scope) && files.length > 0 && (
        <Button onClick={() => void finishReview(task, diff)}>
          <CheckCheck />
          Finish review
        </Button>
      )}
    </div>
  );
}
