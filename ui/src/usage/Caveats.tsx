// What the figures leave out, and where they come from.

import type { PriceSource, Unattributed, UsageReport } from "../api/generated";
import { Button } from "../design/Button";
import { Notice } from "../design/Notice";
import { count } from "../design/wording";
import { openDialog } from "../dialogs/store";
import { dollars } from "./money";
import { unpricedModels } from "./rows";

const MOST_NAMED = 3;

export function UnpricedNotice({ report }: { report: UsageReport }) {
  const models = unpricedModels(report);
  if (models.length === 0) return null;
  const named = models.slice(0, MOST_NAMED).map((model) => `\`${model}\``);
  const others = models.length > MOST_NAMED ? ` and ${models.length - MOST_NAMED} more` : "";
  const calls = count(report.totals.unpriced_calls, "call");
  const text = `No price for ${named.join(", ")}${others}: the cost and budgets leave out ${calls}.`;
  return (
    <Notice tone="warning" lines={[text]}>
      <Button onClick={() => openDialog({ kind: "settings", section: "Prices", field: models[0] })}>
        Set a price
      </Button>
    </Notice>
  );
}

export function UnattributedNote({ tokens, cost_usd }: Unattributed) {
  const amounts = [cost_usd > 0 && dollars(cost_usd), tokens > 0 && count(tokens, "token")];
  if (!amounts.some(Boolean)) return null;
  return (
    <p className="hint">
      <strong>Unattributed: {amounts.filter(Boolean).join(", ")}.</strong> Agents report this beyond
      the calls in their transcripts, as for titles and summaries. It is not in the figures above.
    </p>
  );
}

export function PriceNote({ prices }: { prices: PriceSource }) {
  return (
    <footer className="hint selectable">
      At list prices from {prices.name}, dated {prices.date}. On a subscription this is an estimate
      at those prices, not what you are billed.
    </footer>
  );
}
