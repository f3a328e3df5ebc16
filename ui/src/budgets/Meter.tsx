import "./budgets.css";
import type { Budget } from "../api/generated";

/** Only a picture: the amounts stand beside it. */
export function Meter({ budget: { spent_usd, limit_usd, state } }: { budget: Budget }) {
  if (limit_usd === null) return null;
  const share = spent_usd >= limit_usd ? 1 : spent_usd / limit_usd;
  return (
    <div className="meter" data-state={state} aria-hidden>
      <div style={{ width: `${share * 100}%` }} />
    </div>
  );
}
