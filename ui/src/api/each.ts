import { toApiError } from "./errors";
import type { ApiError } from "./generated";

export interface Failure<Target> {
  target: Target;
  error: ApiError;
}

/** Tries each in turn, whatever became of those before it, and returns the failures. */
export async function tryEach<Target>(
  targets: Target[],
  attempt: (target: Target) => Promise<unknown>,
): Promise<Failure<Target>[]> {
  const failures: Failure<Target>[] = [];
  for (const target of targets) {
    try {
      await attempt(target);
    } catch (thrown) {
      failures.push({ target, error: toApiError(thrown) });
    }
  }
  return failures;
}

/** One error for them all, which starts with `lead` and names each. */
export function asOneError<Target>(
  lead: string,
  failures: Failure<Target>[],
  nameOf: (target: Target) => string,
): ApiError {
  const lines = failures.map(({ target, error }) => `${nameOf(target)}: ${error.message}`);
  const remedies = new Set(failures.map(({ error }) => error.remedy).filter(Boolean));
  return {
    kind: "other",
    message: [lead, ...lines].join("\n"),
    remedy: [...remedies].join("\n"),
  };
}
