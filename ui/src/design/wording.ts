import type { ApiError } from "../api/generated";

/** The core writes its messages to follow "error: "; here they stand alone. */
export function sentence(text: string): string {
  const trimmed = text.trim();
  // Only a plain word takes a capital: a path, a file name or a command must stay as it is.
  const capitalised = trimmed.replace(/^[a-z](?=[a-z']*(?:[ ,]|$))/, (first) =>
    first.toUpperCase(),
  );
  // A full stop after a path or a command would be copied with it.
  return /(?:(?:^| )[\p{L}\d]+|[`)])$/u.test(trimmed) ? `${capitalised}.` : capitalised;
}

export function describeError({ message, remedy }: ApiError): string[] {
  return [message, remedy].filter(Boolean).map(sentence);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** In the units in which the core states its limits. */
export function byteSize(bytes: number): string {
  if (bytes < 1024) return count(bytes, "byte");
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${"KMG".charAt(power - 1)}iB`;
}
