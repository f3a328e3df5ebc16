// Between a model's prices and the texts in their form.

import type { ApiError, PriceSettings } from "../api/generated";
import { parseDollars } from "../budgets/amount";

export const RATES = [
  { key: "input", label: "Input", required: true },
  { key: "output", label: "Output", required: true },
  { key: "cache_read", label: "Cache read", required: false },
  { key: "cache_write", label: "Cache write", required: false },
  { key: "cache_write_1h", label: "1-hour write", required: false },
] as const;

export type PriceDraft = Partial<Record<"model" | keyof PriceSettings, string>>;

export function draftOf(model: string, price?: PriceSettings): PriceDraft {
  const rates = RATES.map(({ key }): [string, string] => [key, String(price?.[key] ?? "")]);
  return { model, ...Object.fromEntries(rates) };
}

const missing = (message: string, remedy: string): ApiError => ({
  kind: "invalid",
  message,
  remedy,
});

/** Throws an `ApiError`. */
export function readDraft(draft: PriceDraft): { model: string; rates: Record<string, number> } {
  const model = draft.model?.trim();
  if (!model) throw missing("no model is named", "type its name as the cost view shows it");
  const rates = RATES.flatMap(({ key, label, required }): [string, number][] => {
    const text = draft[key]?.trim();
    if (text) return [[key, parseDollars(text, "price")]];
    if (required) throw missing(`“${label}” has no price`, "type one, or 0 if it is free");
    return [];
  });
  return { model, rates: Object.fromEntries(rates) };
}
