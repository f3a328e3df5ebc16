import { useQuery } from "@tanstack/react-query";
import { memo, useEffect } from "react";
import type { Budget } from "../api/generated";
import { BudgetMark } from "../budgets/BudgetMark";
import { budgetsQuery } from "../budgets/queries";
import { summarise, usedText } from "../budgets/standing";
import { Button } from "../design/Button";
import { followTheDay } from "./today";
import { openCost } from "./view";

/** Only what is written, so that a change below a cent draws nothing. */
function select(budgets: Budget[]) {
  const day = budgets.find(({ scope }) => scope === "day");
  return { today: day && usedText(day).toLowerCase(), alarm: summarise(budgets) };
}

/** The status bar's part: today's cost, and any budget that is near its limit or spent. */
export const CostStatus = memo(function CostStatus() {
  const { data, isError } = useQuery({ ...budgetsQuery, select });
  useEffect(followTheDay, []);
  return (
    <>
      {data?.alarm && (
        <Button variant="quiet" onClick={() => openCost({ page: "Budgets" })}>
          <BudgetMark {...data.alarm} />
        </Button>
      )}
      <Button
        variant="quiet"
        title="Show cost and usage"
        onClick={() => openCost({ period: "today" })}
      >
        <span className="figures">{data?.today && !isError ? `Today ${data.today}` : "Cost"}</span>
      </Button>
    </>
  );
});
