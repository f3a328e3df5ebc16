import { queryOptions } from "@tanstack/react-query";
import { call } from "../api/call";
import type { CheckState, PullRequestCheck } from "../api/generated";
import type { Status } from "../design/Status";

/** Each answer is a request to GitHub, which a switch back to a task need not repeat. */
const FRESH_MS = 60_000;

export const pullRequestQuery = (task: string) =>
  queryOptions({
    queryKey: ["pull-request", task],
    queryFn: () => call("pull_request.get", { task }),
    staleTime: FRESH_MS,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });

export const CHECKS: Record<CheckState, Status> = {
  failed: { tone: "failed", word: "Failed" },
  pending: { tone: "changing", word: "Pending" },
  passed: { tone: "done", word: "Passed" },
  skipped: { tone: "quiet", word: "Skipped" },
};

const WORST_FIRST: CheckState[] = ["failed", "pending", "passed", "skipped"];

export function worstFirst(checks: PullRequestCheck[]): PullRequestCheck[] {
  return checks.toSorted((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state));
}

/** The worst state among them, and how many have it. */
export function summariseChecks(checks: PullRequestCheck[]): Status {
  const state = worstFirst(checks)[0]?.state;
  if (!state) return { tone: "quiet", word: "No checks" };
  const alike = checks.filter((check) => check.state === state).length;
  return { tone: CHECKS[state].tone, word: `${alike} of ${checks.length} ${state}` };
}
