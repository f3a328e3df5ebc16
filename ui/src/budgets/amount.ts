// Dollars as people type them, in any country's way of writing numbers.

import type { ApiError } from "../api/generated";

const DOLLAR_SIGN = /^(?:US ?\$|USD|\$) ?| ?(?:US ?\$|USD|\$|dollars?)$/gi;
const OTHER_CURRENCY = /(?!\$)\p{Sc}|^[A-Z]{3} ?\d|\d ?[A-Z]{3}$/u;
const PLAIN = /^(?=.*\d)(\d*)(?:[.,](\d*))?$/;
const GROUPED = /^([1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?$/;
/** A thousand in one country, and one in the next. */
const AMBIGUOUS = /^([1-9]\d{0,2})[.,](\d{3})$/;

const invalid = (message: string, remedy: string): ApiError => ({
  kind: "invalid",
  message,
  remedy,
});

/**
 * Throws an `ApiError`. A `price`, for a million tokens, often has three decimals and is never in
 * the thousands, so there "3.125" is not in doubt.
 */
export function parseDollars(typed: string, kind: "limit" | "price" = "limit"): number {
  const shown = `“${typed.trim()}”`;
  const text = typed.normalize("NFKC").trim().replace(DOLLAR_SIGN, "");
  if (OTHER_CURRENCY.test(text))
    throw invalid(
      `${shown} is not in US dollars`,
      "Berth converts no currency: type it in dollars",
    );
  if (/^[-−]/.test(text)) throw invalid(`${shown} is negative`, "type an amount such as 5.50");

  const [, before, after] = AMBIGUOUS.exec(text) ?? [];
  if (after && kind === "limit") {
    const small = `${before}.${after.endsWith("0") ? after.slice(0, 2) : `${after}0`}`;
    throw invalid(`${shown} can be read in two ways`, `type \`${before}${after}\` or \`${small}\``);
  }
  const amount = readNumber(text);
  if (!Number.isFinite(amount))
    throw invalid(`${shown} is not an amount`, "type dollars, such as `5`, `5.50` or `1,000.50`");
  return amount;
}

function readNumber(text: string): number {
  const plain = PLAIN.exec(text);
  if (plain) return Number(`0${plain[1]}.${plain[2] ?? ""}`);
  const grouped = GROUPED.exec(text);
  return grouped ? Number(`${grouped[1]?.replaceAll(/\D/g, "")}.${grouped[3] ?? ""}`) : NaN;
}

/** Text that `parseDollars` reads back as `usd`. */
export function amountText(usd: number): string {
  const text = usd.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 12 });
  return /\.\d$/.test(text) || AMBIGUOUS.test(text) ? `${text}0` : text;
}
