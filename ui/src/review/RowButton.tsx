import { type LucideIcon, Minus, Plus, Undo2 } from "lucide-react";
import type { MouseEvent } from "react";
import type { HunkAction, Selection } from "../api/generated";
import { changeHunks } from "./actions";

interface Props {
  label: string;
  icon: LucideIcon;
  onClick: (event: MouseEvent) => void;
}

/** Cheaper than an `IconButton`, for rows that scroll by. Its list has a key for the same. */
export function RowButton({ label, icon: Icon, onClick }: Props) {
  return (
    <button
      type="button"
      className="icon-button"
      tabIndex={-1}
      aria-label={label}
      title={label}
      onClick={onClick}
    >
      <Icon />
    </button>
  );
}

const LOOKS = {
  stage: { verb: "Stage", icon: Plus },
  unstage: { verb: "Unstage", icon: Minus },
  discard: { verb: "Discard", icon: Undo2 },
};

interface ChangeProps {
  task: string;
  actions: HunkAction[];
  /** Follows the verb. */
  what: string;
  files: Selection[];
}

export function ChangeButtons({ task, actions, what, files }: ChangeProps) {
  return actions.map((action) => (
    <RowButton
      key={action}
      label={`${LOOKS[action].verb} ${what}`}
      icon={LOOKS[action].icon}
      // The second click of a double click would land on whatever moved up into its place.
      onClick={({ detail }) => detail <= 1 && void changeHunks(task, action, files)}
    />
  ));
}
