// Rewrites the built-in price table from LiteLLM's model_prices_and_context_window.json:
// `npm run prices -- FILE VERSION`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import * as v from "valibot";

import { fail } from "./lib/failure.ts";
import { ROOT } from "./lib/folders.ts";

/** Those who make the models. A reseller's model is priced as the maker's of the same name. */
const PROVIDERS = [
  "anthropic",
  "openai",
  "gemini",
  "xai",
  "deepseek",
  "mistral",
  "moonshot",
  "zai",
];
const COLUMNS = [
  "input_cost_per_token",
  "output_cost_per_token",
  "cache_read_input_token_cost",
  "cache_creation_input_token_cost",
  "cache_creation_input_token_cost_above_1hr",
];
const LONG_TIER = /^input_cost_per_token(_above_(\d+)k_tokens)$/;

const Table = v.record(v.string(), v.record(v.string(), v.unknown()));
type Entry = v.InferOutput<typeof Table>[string];

/** In millionths of a dollar for a million tokens. */
function prices(entry: Entry, suffix: string): string[] {
  return COLUMNS.map((column) => entry[column + suffix]).map((price) =>
    typeof price === "number" ? String(Math.round(price * 1e12)) : "",
  );
}

function rowsOf(name: string, entry: Entry): string[] {
  const tiers = Object.keys(entry).flatMap((key) => {
    const [, suffix, thousands] = LONG_TIER.exec(key) ?? [];
    return suffix ? [[`${thousands}000`, ...prices(entry, suffix)]] : [];
  });
  return [["0", ...prices(entry, "")], ...tiers].map((tier) => [name, ...tier].join(","));
}

function isWanted({ litellm_provider, mode, ...entry }: Entry): boolean {
  const isPriced = COLUMNS.slice(0, 2).every((column) => Number(entry[column]) > 0);
  const isForText = mode === "chat" || mode === "responses";
  return isPriced && isForText && PROVIDERS.includes(String(litellm_provider));
}

const [file, version] = process.argv.slice(2);
if (!file || !version) fail("Give the path of LiteLLM's price file, and its version.", 2);
const models = new Map<string, Entry>();
for (const [key, entry] of Object.entries(v.parse(Table, JSON.parse(readFileSync(file, "utf8"))))) {
  const name = key.replace(`${String(entry.litellm_provider)}/`, "");
  if (isWanted(entry) && /^[\w.-]+$/.test(name)) models.set(name.toLowerCase(), entry);
}
const lines = [
  `# LiteLLM ${version}, model_prices_and_context_window.json (MIT licence)`,
  `# ${new Date().toISOString().slice(0, 10)}`,
  "# Written by `npm run prices`. Prices are in millionths of a US dollar for a million tokens.",
  "model,above_tokens,input,output,cache_read,cache_write,cache_write_1h",
  ...[...models].toSorted(([a], [b]) => (a < b ? -1 : 1)).flatMap((model) => rowsOf(...model)),
];
writeFileSync(join(ROOT, "crates/core/src/usage/prices.csv"), `${lines.join("\n")}\n`);
