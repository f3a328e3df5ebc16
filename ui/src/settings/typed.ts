// Between a setting's value and the text in its field.

import type { ApiError, JsonValue } from "../api/generated";
import { parseDollars } from "../budgets/amount";
import { joinWords, splitWords } from "./words";

/** `optional` is a text that is left out of the file when it is empty. */
export type TypedKind = "text" | "optional" | "number" | "dollars" | "words";

export type SettingValue = string | number | boolean | string[] | null;

export function toText(value: SettingValue): string {
  return Array.isArray(value) ? joinWords(value) : String(value ?? "");
}

const invalid = (message: string, remedy: string): ApiError => ({
  kind: "invalid",
  message,
  remedy,
});

/** Throws an `ApiError`. Whether a value is in range is for the core to say. */
export function fromText(kind: TypedKind, typed: string): JsonValue {
  const text = typed.trim();
  if (kind === "text") return text;
  if (!text) return null;
  if (kind === "optional") return text;
  if (kind === "dollars") return parseDollars(text);
  if (kind === "words") {
    const words = splitWords(text);
    if (!words)
      throw invalid(
        "a quote is not closed",
        "close it, or put the word in the other kind of quotes",
      );
    return words;
  }
  const number = Number(text);
  if (!Number.isFinite(number))
    throw invalid(`“${text}” is not a number`, "type digits, or nothing for the default");
  return number;
}
