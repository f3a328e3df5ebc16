import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useState } from "react";
import { SHELL } from "../agents/availability";
import type { Budget } from "../api/generated";
import { Button, IconButton } from "../design/Button";
import { Notice } from "../design/Notice";
import { openDialog } from "../dialogs/store";
import { isAway } from "../machines/absence";
import { useAncestors } from "../tasks/useAncestors";
import { dollars } from "../usage/money";
import { useToday } from "../usage/today";
import { focusPane } from "../workspace/focus";
import type { Place } from "../workspace/place";
import { budgetsQuery } from "./queries";
import { keyOf, pressingOn, SPANS, titleOf, usedText } from "./standing";

const MOST_DISMISSED = 100;

/** A dismissed warning comes back with another limit, or another day. */
const warningOf = (budget: Budget) => `${keyOf(budget)} ${budget.limit_usd} ${useToday.getState()}`;

/** Says so when a budget holds back what is in front, or soon will. */
export function BudgetBanner({ place: { task, session } }: { place: Place }) {
  const [dismissed, setDismissed] = useState<string[]>([]);
  const affected = task ? task.state === "open" : (session?.agent ?? SHELL) !== SHELL;
  const ancestors = useAncestors(task);
  const { data: budget } = useQuery({
    ...budgetsQuery,
    select: (budgets) =>
      pressingOn(budgets, task, ancestors, (task ?? session)?.machine).find(
        (each) => each.state === "spent" || !dismissed.includes(warningOf(each)),
      ),
  });
  if (!affected || !budget || isAway(task ?? session)) return null;
  const { scope, id, state, machine } = budget;
  const dismiss = () => {
    setDismissed([warningOf(budget), ...dismissed].slice(0, MOST_DISMISSED));
    focusPane();
  };
  return (
    <Notice banner tone={state === "spent" ? "danger" : "warning"} {...wording(budget)}>
      <Button onClick={() => openDialog({ kind: "budget", scope, id, machine })}>Raise</Button>
      {state === "warning" && <IconButton label="Dismiss" icon={X} onClick={dismiss} />}
    </Notice>
  );
}

function wording(budget: Budget): { title: string; lines: string[] } {
  if (budget.state === "spent") {
    const used = `${usedText(budget)} ${SPANS[budget.scope]}`;
    return {
      title: `${titleOf(budget)} is spent`,
      lines: [`${used}. Agents here are interrupted, and take no prompt until you raise it.`],
    };
  }
  // No running figure: an alert is read out again at each change.
  return {
    title: `${titleOf(budget)} is nearly spent`,
    lines: [`At ${dollars(budget.limit_usd ?? 0)}, agents here will be interrupted.`],
  };
}
