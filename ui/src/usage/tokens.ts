import type { Usage } from "../api/generated";

/** They are disjoint. */
export const BUCKETS = [
  { key: "input", label: "Input" },
  { key: "cache_read", label: "Cache read" },
  { key: "cache_write", label: "Cache write" },
  { key: "output", label: "Output" },
] as const;

export function totalTokens(usage: Usage): number {
  return BUCKETS.reduce((sum, { key }) => sum + usage[key], 0);
}

/** The share of prompt tokens that came from the cache. Rounded down, so 100% means all. */
export function cacheHitRate({ input, cache_read, cache_write }: Usage): string {
  const prompt = input + cache_read + cache_write;
  return prompt === 0 ? "–" : `${Math.floor((cache_read * 100) / prompt)}%`;
}
