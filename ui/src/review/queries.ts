import { queryOptions, replaceEqualDeep, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { ApiError, ChangedFile, Comment, Diff, DiffScope } from "../api/generated";
import { queryClient, refresh } from "../api/queries";
import { statusQuery, useWorktreeStatus } from "../worktree/status";
import { deskOf } from "./desks";
import { scopeId } from "./scopes";

/** A diff and its comments arrive together, so that none is ever drawn on the wrong line. */
export interface Answer {
  /** The worktree's, when this was asked for. */
  revision: string | undefined;
  /** After a failure, the last that arrived. */
  diff?: Diff;
  comments: Comment[];
  error?: ApiError;
}

/** An answer that nothing shows is dropped after this. */
const KEPT_MS = 60_000;

const diffKey = (task: string) => ["review", "diff", task];

function diffQuery(task: string, scope: DiffScope) {
  const queryKey = [...diffKey(task), scopeId(scope)];
  return queryOptions({
    queryKey,
    queryFn: () => ask(task, scope, queryClient.getQueryData(queryKey)),
    structuralSharing: false,
    gcTime: KEPT_MS,
    // What caused a failure may be mended with no change to the files.
    staleTime: ({ state }) => (state.data?.error ? 0 : Infinity),
  });
}

export function prefetchDiff(task: string, scope: DiffScope): void {
  void queryClient.prefetchQuery(diffQuery(task, scope));
}

async function ask(task: string, scope: DiffScope, last: Answer | undefined): Promise<Answer> {
  const revision = queryClient.getQueryData(statusQuery(task).queryKey)?.revision;
  try {
    const diff = await call("diff.get", { task, scope });
    const desk = deskOf(task);
    const [comments] = await Promise.all([
      call("comment.list", { task, from: diff.from, to: diff.to }),
      desk && scopeId(desk.scope) === scopeId(scope) && desk.sheet.prepare(diff.files),
    ]);
    const files = keepSame(withMarks(task, diff.files), last?.diff?.files, ({ path }) => path);
    return {
      revision,
      diff: { ...diff, files },
      comments: keepSame(comments, last?.comments, ({ id }) => id),
    };
  } catch (thrown) {
    return { comments: [], ...last, revision, error: toApiError(thrown) };
  }
}

/** What has not changed stays the same object, wherever in the list it has moved. */
function keepSame<Item>(items: Item[], before: Item[] = [], idOf: (item: Item) => string): Item[] {
  const known = new Map(before.map((item) => [idOf(item), item]));
  return items.map((item) => replaceEqualDeep(known.get(idOf(item)), item));
}

/**
 * Follows the worktree's revision. That is no part of the key, or an agent that changes files
 * faster than a diff is made would keep every answer from being shown.
 */
export function useDiff(task: string, scope: DiffScope, enabled = true) {
  const status = useWorktreeStatus(task);
  const revision = status.data?.revision;
  const wanted = enabled && !status.isPending;
  const query = useQuery({ ...diffQuery(task, scope), enabled: wanted });
  const { data, isFetching, refetch } = query;
  const mayBeMended = data?.error !== undefined && status.dataUpdatedAt > query.dataUpdatedAt;
  const isOld = data !== undefined && (data.revision !== revision || mayBeMended);
  const isBehind = wanted && !isFetching && isOld;
  useEffect(() => {
    if (isBehind) void refetch({ cancelRefetch: false });
  }, [isBehind, data, refetch]);
  return { answer: enabled ? data : undefined, isFetching, retry: () => void refetch() };
}

interface Marking {
  task: string;
  file: ChangedFile;
  viewed: boolean;
}

/** Those that are being saved. */
const markings = new Set<Marking>();

function withMarks(task: string, files: ChangedFile[], marks = [...markings]): ChangedFile[] {
  return files.map((file) => {
    const mark = marks.findLast(
      (other) =>
        other.task === task && other.file.path === file.path && other.file.new?.id === file.new?.id,
    );
    return mark ? { ...file, viewed: mark.viewed } : file;
  });
}

function showMark(mark: Marking): void {
  queryClient.setQueriesData<Answer>({ queryKey: diffKey(mark.task) }, (answer) => {
    if (!answer?.diff) return answer;
    const files = withMarks(mark.task, answer.diff.files, [mark]);
    return { ...answer, diff: { ...answer.diff, files } };
  });
}

/** Shows at once, and is taken back if it cannot be saved. */
export async function saveViewed(task: string, file: ChangedFile, viewed: boolean): Promise<void> {
  const mark = { task, file, viewed };
  markings.add(mark);
  showMark(mark);
  try {
    await call("review.mark_viewed", { task, path: file.path, blob: file.new?.id ?? null, viewed });
  } catch (thrown) {
    showMark({ ...mark, viewed: file.viewed });
    throw thrown;
  } finally {
    markings.delete(mark);
  }
}

/** Returns once what is on screen is newer than this call. What is not on screen is dropped. */
export async function renewReview(): Promise<void> {
  queryClient.removeQueries({ queryKey: ["review"], type: "inactive", fetchStatus: "idle" });
  await refresh(["review"]);
  // The core's own event may have replaced that request with another.
  await queryClient.refetchQueries(
    { queryKey: ["review"], fetchStatus: "fetching" },
    { cancelRefetch: false },
  );
}

export function answerOf(task: string, scope: DiffScope): Answer | undefined {
  return queryClient.getQueryData(diffQuery(task, scope).queryKey);
}
