import { ListChecks } from "lucide-react";
import type { PlanStep, PlanStepStatus } from "../../api/generated";
import { type Status, StatusMark } from "../../design/Status";

const STEPS: Record<PlanStepStatus, Status> = {
  pending: { tone: "idle", word: "To do" },
  in_progress: { tone: "working", word: "Under way" },
  completed: { tone: "done", word: "Done" },
};

export function Plan({ steps }: { steps: PlanStep[] }) {
  const done = steps.filter(({ status }) => status === "completed").length;
  return (
    <div className="plan">
      <div className="item-line">
        <ListChecks />
        <strong className="grow">Plan</strong>
        <span className="status-word">
          {done} of {steps.length} done
        </span>
      </div>
      <ul>
        {steps.map(({ text, status }, index) => (
          <li key={index} data-status={status} aria-description={STEPS[status].word}>
            <StatusMark tone={STEPS[status].tone} />
            <span className="grow">{text}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
