import "./budgets.css";
import { OctagonPause, TriangleAlert } from "lucide-react";
import type { Alarm } from "./standing";

export function BudgetMark({ state, text }: Alarm) {
  return (
    <span className="budget-mark" data-state={state}>
      {state === "spent" ? <OctagonPause /> : <TriangleAlert />}
      <span>{text}</span>
    </span>
  );
}
