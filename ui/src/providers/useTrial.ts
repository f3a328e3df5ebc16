import { useRef, useState } from "react";
import { toApiError } from "../api/errors";
import type { ApiError, ProviderTest } from "../api/generated";

export type Trial =
  | { state: "untried" }
  | { state: "asking"; found: ProviderTest | undefined }
  | { state: "answered"; found: ProviderTest }
  | { state: "failed"; error: ApiError };

/** The latest test of a provider. It is no mutation, since their cache would keep the key. */
export function useTrial() {
  const [trial, setTrial] = useState<Trial>({ state: "untried" });
  const latest = useRef(0);
  const found = "found" in trial ? trial.found : undefined;

  /** Resolves with the answer, if there is one and it is still the latest. */
  const run = async (ask: () => Promise<ProviderTest>): Promise<ProviderTest | undefined> => {
    const mine = ++latest.current;
    setTrial({ state: "asking", found });
    const result = await ask().then(
      (answer): Trial => ({ state: "answered", found: answer }),
      (thrown: unknown): Trial => ({ state: "failed", error: toApiError(thrown) }),
    );
    if (mine !== latest.current) return undefined;
    setTrial(result);
    return result.state === "answered" ? result.found : undefined;
  };
  const forget = () => {
    latest.current += 1;
    setTrial({ state: "untried" });
  };
  return { trial, found, run, forget };
}
