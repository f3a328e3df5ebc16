import { create } from "zustand";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { ApiError, SearchOutput, SearchResults, Session } from "../api/generated";
import { serially } from "../api/serially";
import { openDialog } from "../dialogs/store";

export interface Question {
  query: string;
  matchCase: boolean;
  regex: boolean;
  only?: Session;
}

export type Answer = { question: Question } & ({ results: SearchResults } | { error: ApiError });

interface Search {
  question: Question;
  /** Current only if its question is the very object above. */
  answer?: Answer;
  /** The row that Enter would choose. */
  selected: string;
}

/** Outlasts the dialog, so that a look at one match does not lose the others. */
export const useSearch = create<Search>(() => ({
  question: { query: "", matchCase: false, regex: false },
  selected: "",
}));

const ACROSS_SESSIONS = { limit: 200, limit_per_session: 10 };
const IN_ONE_SESSION = { limit: 500 };

function toRequest({ query, matchCase, regex, only }: Question): SearchOutput {
  const scope = only ? { session: only.id, ...IN_ONE_SESSION } : ACROSS_SESSIONS;
  return { query, regex, match_case: matchCase, ...scope };
}

// A search reads every session, so typing waits for the one under way and then asks once more.
const search = serially(async () => {
  const { question } = useSearch.getState();
  if (!question.query) return;
  const answer = await call("output.search", toRequest(question)).then(
    (results): Answer => ({ question, results }),
    (thrown: unknown): Answer => ({ question, error: toApiError(thrown) }),
  );
  if (question === useSearch.getState().question) useSearch.setState({ answer, selected: "" });
});

export function ask(change: Partial<Question>): void {
  const { question: before, answer } = useSearch.getState();
  const question = { ...before, ...change };
  useSearch.setState({ question, answer: question.query ? answer : undefined });
  search();
}

/** Asks afresh, for `query` or else the last one: sessions have printed more since. */
export function openSearch(query?: string): void {
  useSearch.setState({ answer: undefined });
  ask({ only: undefined, ...(query !== undefined && { query, regex: false }) });
  openDialog({ kind: "search" });
}
