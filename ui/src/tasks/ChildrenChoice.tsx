import "./tasks.css";
import { useQuery } from "@tanstack/react-query";
import type { Task } from "../api/generated";
import { Choice } from "../design/Form";
import { count } from "../design/wording";
import { hasOrphans, openDescendants } from "./family";
import { everyTaskQuery } from "./queries";

const MOST_NAMED = 6;

const CLOSING = {
  noun: "open child task",
  ending: (them: string) => `Close ${them} too, in the same way`,
};

export const STOPPING = {
  noun: "working child task",
  ending: (them: string) => `Stop ${them} too, and keep the work`,
};

/** As the core counts them, which is also through a task that has been closed. */
export function useOpenDescendants(task: Task, tasks: Task[]): Task[] {
  const enabled = hasOrphans(tasks);
  const { data } = useQuery({ ...everyTaskQuery, enabled });
  return task.state === "closed" ? [] : openDescendants(task, (enabled && data) || tasks);
}

interface Props {
  /** What they are called, and what becomes of them if they are not left running. */
  wording?: typeof CLOSING;
  descendants: Task[];
  /** Undefined until the user has said. */
  closes: boolean | undefined;
  onChange: (closes: boolean) => void;
}

export function ChildrenChoice({ wording = CLOSING, descendants, closes, onChange }: Props) {
  const them = descendants.length === 1 ? "it" : "them";
  const names = descendants.slice(0, MOST_NAMED).map(({ name }) => name);
  const more = descendants.length - names.length;
  return (
    <div className="card page-section children-choice" role="radiogroup" aria-label="Child tasks">
      <div>
        <strong>What becomes of its {count(descendants.length, wording.noun)}?</strong>
        <p className="hint">{names.join(", ") + (more > 0 ? ` and ${more} more` : "")}</p>
      </div>
      <Choice
        type="radio"
        name="children"
        label={`Leave ${them} running`}
        data-default
        checked={closes === false}
        onChange={() => onChange(false)}
      />
      <Choice
        type="radio"
        name="children"
        label={wording.ending(them)}
        checked={closes === true}
        onChange={() => onChange(true)}
      />
    </div>
  );
}
