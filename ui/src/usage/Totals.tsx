import type { Usage } from "../api/generated";
import { count } from "../design/wording";
import { compact, costText, exactDollars } from "./money";
import { BUCKETS, cacheHitRate } from "./tokens";

export function Totals({ usage }: { usage: Usage }) {
  return (
    <dl className="totals selectable">
      <div title={costText(usage, exactDollars)}>
        <dt>Cost of {count(usage.calls, "call")}</dt>
        <dd>{costText(usage)}</dd>
      </div>
      {BUCKETS.map(({ key, label }) => (
        <div key={key} title={count(usage[key], "token")}>
          <dt>{label}</dt>
          <dd>{compact(usage[key])}</dd>
        </div>
      ))}
      <div title="The share of prompt tokens that were read from the cache">
        <dt>Cache hit rate</dt>
        <dd>{cacheHitRate(usage)}</dd>
      </div>
    </dl>
  );
}
