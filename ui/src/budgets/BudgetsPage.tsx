import "./budgets.css";
import { useQuery } from "@tanstack/react-query";
import { memo } from "react";
import type { Budget, BudgetScope } from "../api/generated";
import { projectsQuery, tasksQuery } from "../api/queries";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { openDialog } from "../dialogs/store";
import { onMachine } from "../machines/standing";
import { useHasMachines } from "../machines/store";
import { useSettings } from "../settings/current";
import { TypedInput, useDraft } from "../settings/TypedInput";
import { BudgetMark } from "./BudgetMark";
import { emptyLimitText, setLimit, useDefaultLimit } from "./limits";
import { Meter } from "./Meter";
import { budgetsQuery } from "./queries";
import { keyOf, OVERSHOOT, ownLimitText, usedText } from "./standing";

const GROUPS: { scope: BudgetScope; heading: string }[] = [
  { scope: "day", heading: "Everything, each day" },
  { scope: "project", heading: "Projects, each calendar month" },
  { scope: "task", heading: "Tasks, in all" },
];

export function BudgetsPage() {
  const { data: budgets = [], error, refetch } = useQuery(budgetsQuery);
  const percent = useSettings((settings) => settings.budgets.warn_percent);
  return (
    <>
      <div className="cost-body">
        <div className="actions">
          <p className="muted grow">
            Berth warns at {percent}% of a limit. At the limit it interrupts the agents, and refuses
            prompts until you raise it.
          </p>
          <Button onClick={() => openDialog({ kind: "settings", section: "Budgets" })}>
            Defaults…
          </Button>
        </div>
        {error && (
          <ErrorNotice title="Could not read the budgets" error={error}>
            <Button onClick={() => void refetch()}>Try again</Button>
          </ErrorNotice>
        )}
        {GROUPS.map(({ scope, heading }) => (
          <Group
            key={scope}
            heading={heading}
            budgets={budgets.filter((each) => each.scope === scope)}
          />
        ))}
      </div>
      <footer className="hint">{OVERSHOOT}</footer>
    </>
  );
}

function Group({ heading, budgets }: { heading: string; budgets: Budget[] }) {
  const projects = useQuery(projectsQuery).data;
  const tasks = useQuery(tasksQuery).data;
  const projectOf = ({ id }: Budget) => {
    const task = tasks?.find((each) => each.id === id);
    return projects?.find((each) => each.id === task?.project)?.name;
  };
  if (budgets.length === 0) return null;
  return (
    <section className="budgets">
      <h3>{heading}</h3>
      <ul className="card">
        {budgets.map((budget) => (
          <BudgetRow key={keyOf(budget)} budget={budget} project={projectOf(budget)} />
        ))}
      </ul>
    </section>
  );
}

const BudgetRow = memo(function BudgetRow(props: { budget: Budget; project?: string }) {
  const { budget, project } = props;
  const { scope, state } = budget;
  const hasMachines = useHasMachines();
  const here = hasMachines && scope === "day" ? "this machine" : undefined;
  const own = scope === "day" ? "Today" : budget.name;
  const name = project ? own : onMachine(own, budget.machine ?? here);
  const label = `Limit for ${name}`;
  const { error, save, ...draft } = useDraft(label);
  const usual = useDefaultLimit(budget);
  const commit = (text: string) => save(() => setLimit(budget, text));
  return (
    <li className="budget">
      <span className="truncate" title={name}>
        {name} {project && <span className="hint">{onMachine(project, budget.machine)}</span>}
      </span>
      {state !== "within" && (
        <BudgetMark state={state} text={state === "spent" ? "Spent" : "Nearly spent"} />
      )}
      <div className="budget-used">
        {usedText(budget)}
        <Meter budget={budget} />
      </div>
      <TypedInput
        {...draft}
        label={label}
        kind="dollars"
        placeholder={emptyLimitText(usual)}
        text={ownLimitText(budget)}
        onCommit={commit}
      />
      {error && <ErrorNotice error={error} />}
    </li>
  );
});
