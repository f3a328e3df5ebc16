// Rewrites the built-in price table from the data.json of Pydantic's genai-prices:
// `npm run prices -- FILE VERSION`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import * as v from "valibot";

import { fail } from "./lib/failure.ts";
import { ROOT } from "./lib/folders.ts";

/** Those who make the models, the first to name one winning. A reseller's is priced as the maker's. */
const MAKERS = [
  "anthropic",
  "openai",
  "google",
  "x-ai",
  "deepseek",
  "mistral",
  "moonshotai",
  "zai",
];
const COLUMNS = ["input", "output", "cache_read", "cache_write", "cache_write_1h"];
/**
 * For models that the source lacks: what the pinned Claude Code reports, as a list price, for calls
 * that have tokens of one kind only. Take a row out once the source has its model.
 */
const FROM_CLAUDE_CODE = ["claude-opus-5-6,,0,4000000,20000000,200000,5000000,8000000"];
const TODAY = new Date().toISOString().slice(0, 10);

const Tiers = v.array(v.object({ start: v.number(), price: v.number() }));
const Prices = v.record(
  v.string(),
  v.union([v.number(), v.object({ base: v.number(), tiers: Tiers })]),
);
const Constraint = v.optional(v.object({ start_date: v.optional(v.string(), "") }), {});
const Clause = v.object({ equals: v.optional(v.string()), starts_with: v.optional(v.string()) });
const Model = v.object({
  id: v.string(),
  match: v.object({ ...Clause.entries, or: v.optional(v.array(Clause), []) }),
  prices: v.union([v.array(v.object({ constraint: Constraint, prices: Prices })), Prices]),
});
const Providers = v.array(v.object({ id: v.string(), models: v.array(v.unknown()) }));
type Model = v.InferOutput<typeof Model>;

/** By the day from which they hold. Of prices that go by the hour, the dearest is listed last. */
function rowsOf({ prices }: Model): string[] {
  const periods = new Map<string, v.InferOutput<typeof Prices>>();
  let since = "";
  for (const period of Array.isArray(prices)
    ? prices
    : [{ constraint: { start_date: "" }, prices }]) {
    since = period.constraint.start_date || since;
    periods.set(since, period.prices);
  }
  return [...periods].flatMap(([day, period]) => tiersOf(period).map((tier) => `${day},${tier}`));
}

/** A row for each length of prompt at which a price changes. */
function tiersOf(period: v.InferOutput<typeof Prices>): string[] {
  const columns = COLUMNS.map((column) => {
    const price = period[`${column}_mtok`];
    if (typeof price === "number") return [{ start: 0, price }];
    return price ? [{ start: 0, price: price.base }, ...price.tiers] : [];
  });
  if (!columns[0]?.length || !columns[1]?.length) return [];
  return [...new Set(columns.flat().map(({ start }) => start))].map((above) => {
    const prices = columns.map((tiers) => tiers.findLast(({ start }) => start <= above)?.price);
    return [above, ...prices.map((usd) => (usd === undefined ? "" : Math.round(usd * 1e6)))].join();
  });
}

function aliasesOf({ match }: Model): string[] {
  return [match, ...match.or].map(({ equals, starts_with }) => equals ?? starts_with ?? "");
}

const [file, version] = process.argv.slice(2);
if (!file || !version) fail("Give the path of genai-prices' data.json, and its version.", 2);
const providers = v.parse(Providers, JSON.parse(readFileSync(file, "utf8")));
const listed = MAKERS.flatMap((maker) => providers.find(({ id }) => id === maker)?.models ?? []);
const models = v.parse(v.array(Model), listed).toReversed();
// The last entry of a name wins, so a model's own id is never taken by another's alias.
const named = [
  ...models.flatMap((model) =>
    aliasesOf(model).map((name) => [name.toLowerCase(), model] as const),
  ),
  ...models.map((model) => [model.id.toLowerCase(), model] as const),
];
const table = [...new Map(named)].filter(([name]) => /^[\w.-]+$/.test(name));
const rows = table.flatMap(([name, model]) => rowsOf(model).map((row) => `${name},${row}`));
const lines = [
  `# Pydantic's genai-prices ${version} (MIT licence), and Claude Code for its newest model`,
  `# ${TODAY}`,
  "# Written by `npm run prices`. Prices are in millionths of a US dollar for a million tokens.",
  `model,since,above_tokens,${COLUMNS.join()}`,
  ...[...rows, ...FROM_CLAUDE_CODE].toSorted(),
];
writeFileSync(join(ROOT, "crates/core/src/usage/prices.csv"), `${lines.join("\n")}\n`);
