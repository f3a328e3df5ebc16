import { useQuery } from "@tanstack/react-query";
import type { Task } from "../api/generated";
import { Choice } from "../design/Form";
import { count } from "../design/wording";
import { hasOrphans, openDescendants } from "./family";
import { everyTaskQuery } from "./queries";

const MOST_NAMED = 6;

/** As the core counts them, which is also through a task that has been closed. */
export function useOpenDescendants(task: Task, tasks: Task[]): Task[] {
  const enabled = hasOrphans(tasks);
  const { data } = useQuery({ ...everyTaskQuery, enabled });
  return task.state === "closed" ? [] : openDescendants(task, (enabled && data) || tasks);
}

interface Props {
  descendants: Task[];
  /** Undefined until the user has said. */
  closes: boolean | undefined;
  onChange: (closes: boolean) => void;
}

export function ChildrenChoice({ descendants, closes, onChange }: Props) {
  const them = descendants.length === 1 ? "it" : "them";
  const names = descendants.slice(0, MOST_NAMED).map(({ name }) => name);
  const more = descendants.length - names.length;
  return (
    <div className="card page-section children-choice" role="radiogroup" aria-label="Child tasks">
      <div>
        <strong>What becomes of its {count(descendants.length, "open child task")}?</strong>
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
        label={`Close ${them} too, in the same way`}
        checked={closes === true}
        onChange={() => onChange(true)}
      />
    </div>
  );
}
