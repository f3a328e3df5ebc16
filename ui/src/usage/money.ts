// Dollars and tokens as the window writes them.

import type { Usage } from "../api/generated";

const inDollars = (maximumFractionDigits: number) =>
  new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumFractionDigits });

const CENTS = inDollars(2);
const MILLIONTHS = inDollars(6);
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en");

export const UNPRICED = "Unpriced";

/** To the cent. Something spent never reads as nothing. */
export function dollars(usd: number): string {
  return usd > 0 && usd < 0.005 ? "<$0.01" : CENTS.format(usd);
}

export const exactDollars = (usd: number) => MILLIONTHS.format(usd);

/** A plus marks a lower bound: some of the calls have no price. */
export function costText(
  { cost_usd, unpriced_calls }: Pick<Usage, "cost_usd" | "unpriced_calls">,
  format = dollars,
): string {
  if (unpriced_calls === 0) return format(cost_usd ?? 0);
  if (!cost_usd) return UNPRICED;
  // "<$0.01+" would be an upper and a lower bound at once.
  return `${(cost_usd < 0.005 ? exactDollars : format)(cost_usd)}+`;
}

export const compact = (amount: number) => COMPACT.format(amount);

export const whole = (amount: number) => WHOLE.format(amount);
