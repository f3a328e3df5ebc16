import { useQuery } from "@tanstack/react-query";
import { budgetsQuery } from "../budgets/queries";
import { spentText } from "../budgets/standing";

/** What a task has spent together with its descendants. Nothing, until they have. */
export function FamilyCost({ task }: { task: string }) {
  const { data: cost } = useQuery({
    ...budgetsQuery,
    select: (budgets) => {
      const own = budgets.find(({ scope, id }) => scope === "task" && id === task);
      return own && (own.spent_usd > 0 || own.unpriced_calls > 0) ? spentText(own) : undefined;
    },
  });
  return (
    cost && (
      <span className="status-word family-cost" title="With its child tasks">
        {cost}
      </span>
    )
  );
}
