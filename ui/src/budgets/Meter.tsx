import "./budgets.css";
import type { Budget } from "../api/generated";
import { Meter as Bar } from "../design/Meter";

const TONES: Partial<Record<Budget["state"], "warning" | "danger">> = {
  warning: "warning",
  spent: "danger",
};

export function Meter({ budget: { spent_usd, limit_usd, state } }: { budget: Budget }) {
  if (limit_usd === null) return null;
  return <Bar share={spent_usd >= limit_usd ? 1 : spent_usd / limit_usd} tone={TONES[state]} />;
}
