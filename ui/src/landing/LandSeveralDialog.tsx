import "./landing.css";
import { useQuery } from "@tanstack/react-query";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useState } from "react";
import { call } from "../api/call";
import type { Task } from "../api/generated";
import { IconButton } from "../design/Button";
import { Choice } from "../design/Form";
import { count } from "../design/wording";
import { Dialog } from "../dialogs/Dialog";
import { useSubmit } from "../dialogs/useSubmit";
import { LineCounts } from "../tasks/LineCounts";
import { canLand } from "../tasks/status";
import { landTasks } from "./actions";
import { MethodField, Switches, useOptions } from "./Options";
import { moved, obstaclesOf } from "./order";
import { isLanded, isUnderWay } from "./standing";

const isCandidate = (task: Task) => canLand(task) && !isLanded(task) && !isUnderWay(task.landing);

/** Lands tasks of one project in a chosen order, which starts with `first`. */
export function LandSeveralDialog({ first, tasks }: { first: Task; tasks: Task[] }) {
  const candidates = tasks.filter((task) => task.project === first.project && isCandidate(task));
  const [order, setOrder] = useState(() => [
    ...new Set([first, ...candidates].map(({ id }) => id)),
  ]);
  const [ticked, setTicked] = useState([first.id]);
  // The tasks themselves bring the answer.
  const renewal = useQuery({
    queryKey: ["clashes", first.id],
    queryFn: () => call("landing.clashes", { task: first.id }),
    gcTime: 0,
  });
  const options = useOptions(first);
  const { pending, error, submit } = useSubmit("Could not land the tasks");
  const rows = order.flatMap((id) => candidates.filter((task) => task.id === id));
  const chosen = rows.filter(({ id }) => ticked.includes(id));
  const shown = rows.map(({ id }) => id);
  const run = () => submit(() => landTasks(chosen, options.request, options.choices.close));
  const disabled = pending || options.awaitsApproval || chosen.length === 0;
  return (
    <Dialog
      wide
      title="Land several tasks"
      description="Each is checked on top of the one before, and a failure cancels those after it. Uncommitted changes are committed first, under the task's name."
      error={error ?? renewal.error}
      submit={{ label: `Land ${count(chosen.length, "task")}`, run, disabled }}
    >
      <ol className="card landing-order" aria-label="Order" tabIndex={-1} data-default>
        {rows.map((task) => (
          <OrderRow
            key={task.id}
            {...{ task, chosen }}
            onTick={(on) =>
              setTicked(on ? [...ticked, task.id] : ticked.filter((id) => id !== task.id))
            }
            onMove={(step) => setOrder(moved(shown, task.id, step))}
          />
        ))}
        {rows.length === 0 && <li className="nothing-found">No task is waiting to land.</li>}
      </ol>
      <MethodField {...options} />
      <Switches {...options} />
    </Dialog>
  );
}

interface RowProps {
  task: Task;
  chosen: Task[];
  onTick: (on: boolean) => void;
  onMove: (step: 1 | -1) => void;
}

function OrderRow({ task, chosen, onTick, onMove }: RowProps) {
  const place = chosen.indexOf(task);
  const obstacles = place < 0 ? [] : obstaclesOf(task, chosen.slice(0, place));
  return (
    <li className="card-row">
      <Choice
        type="checkbox"
        label={task.name}
        hint={obstacles.length > 0 ? `Will conflict with ${obstacles.join(" and ")}` : undefined}
        checked={place >= 0}
        onChange={(event) => onTick(event.target.checked)}
      />
      <span className="status-word">{task.changes && <LineCounts {...task.changes} />}</span>
      <span className="landing-place">{place >= 0 && place + 1}</span>
      <IconButton label={`Land ${task.name} earlier`} icon={ArrowUp} onClick={() => onMove(-1)} />
      <IconButton label={`Land ${task.name} later`} icon={ArrowDown} onClick={() => onMove(1)} />
    </li>
  );
}
