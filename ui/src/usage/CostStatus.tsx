import "./status.css";
import { useQuery } from "@tanstack/react-query";
import { memo, useEffect } from "react";
import type { Budget } from "../api/generated";
import { BudgetMark } from "../budgets/BudgetMark";
import { budgetsQuery } from "../budgets/queries";
import { ofLimit, spentText, summarise, wholeDay } from "../budgets/standing";
import { Button } from "../design/Button";
import { followTheDay } from "./today";
import { openCost } from "./view";

/** Only what is written, so that a change below a cent draws nothing. */
function select(budgets: Budget[]) {
  const day = wholeDay(budgets);
  const today = day && { spent: spentText(day).toLowerCase(), limit: ofLimit(day) };
  return { today, alarm: summarise(budgets) };
}

/** The status bar's part: today's cost, and any budget that is near its limit or spent. */
export const CostStatus = memo(function CostStatus() {
  const { data, isError } = useQuery({ ...budgetsQuery, select });
  const { today, alarm } = (!isError && data) || {};
  useEffect(followTheDay, []);
  return (
    <div className="cost-status">
      {alarm && (
        <Button
          variant="quiet"
          aria-label={alarm.text}
          onClick={() => openCost({ page: "Budgets" })}
        >
          <BudgetMark {...alarm} />
        </Button>
      )}
      <Button
        variant="quiet"
        title="Show cost and usage"
        onClick={() => openCost({ period: "today" })}
      >
        <span>
          {today ? `Today ${today.spent}` : "Cost"}
          <span className="day-limit">{today?.limit}</span>
        </span>
      </Button>
    </div>
  );
});
