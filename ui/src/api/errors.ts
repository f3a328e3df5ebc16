import type { ApiError } from "./generated";

function isApiError(value: unknown): value is ApiError {
  return (
    typeof value === "object" &&
    value !== null &&
    "kind" in value &&
    "message" in value &&
    "remedy" in value
  );
}

/** Tauri's own failures are strings and the page's are `Error`s; all are shown the same way. */
export function toApiError(thrown: unknown): ApiError {
  if (isApiError(thrown)) return thrown;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return { kind: "other", message, remedy: "" };
}

/** A core or a machine is away. That is on show already, and its return asks again. */
export function isLinkDown(thrown: unknown): boolean {
  return ["disconnected", "unreachable"].includes(toApiError(thrown).kind);
}
