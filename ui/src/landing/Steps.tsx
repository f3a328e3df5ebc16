import { useMutation } from "@tanstack/react-query";
import type { Task } from "../api/generated";
import { Button } from "../design/Button";
import { openDialog } from "../dialogs/store";
import { askToCloseTask, repairTask } from "../tasks/actions";
import { openReview } from "../review/open";
import { cancelLanding, handBack, showSessionOf, undoLanding } from "./actions";
import type { Step } from "./standing";

const land = (task: Task) => openDialog({ kind: "land", task });
const showCheck = ({ landing }: Task) => showSessionOf(landing?.check);

const STEPS: Record<Step, { label: string; run: (task: Task) => unknown }> = {
  review: { label: "Review", run: ({ id }) => openReview(id) },
  land: { label: "Land…", run: land },
  land_again: { label: "Land again…", run: land },
  watch: { label: "Watch the checks", run: showCheck },
  output: { label: "Show the output", run: showCheck },
  cancel: { label: "Cancel landing", run: cancelLanding },
  hand_back: { label: "Hand back to the agent", run: handBack },
  undo: { label: "Undo landing", run: undoLanding },
  close: { label: "Close task…", run: askToCloseTask },
  unlock: { label: "Remove the lock", run: repairTask },
};

interface Props {
  task: Task;
  steps: Step[];
  suggested?: Step;
  /** Called before a step is taken. */
  onStep?: () => void;
}

export function Steps({ task, steps, suggested, onStep }: Props) {
  const taking = useMutation({ mutationFn: async (work: unknown) => await work });
  const take = (step: Step) => {
    onStep?.();
    taking.mutate(STEPS[step].run(task));
  };
  if (steps.length === 0) return null;
  return (
    <div className="actions landing-steps">
      {steps.map((step) => (
        <Button
          key={step}
          variant={step === suggested ? "primary" : "plain"}
          disabled={taking.isPending}
          onClick={() => take(step)}
        >
          {STEPS[step].label}
        </Button>
      ))}
    </div>
  );
}
