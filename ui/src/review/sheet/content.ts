// What the files of diffs hold, kept by blob.

import { call } from "../../api/call";
import { toApiError } from "../../api/errors";
import type { ApiError, ChangedFile, FileDiff, Hunk } from "../../api/generated";
import { Text } from "./text";

export interface Lines {
  kind: "text";
  /** Empty where there is no file. */
  old: Text;
  new: Text;
  hunks: Hunk[];
  /** The two sides do not end all their lines in one way. */
  endingsDiffer: boolean;
}

export type Content =
  | Lines
  | Exclude<FileDiff, { kind: "text" }>
  | { kind: "too_long"; lines: number }
  | { kind: "failed"; error: ApiError };

/** Each row is an object, and a page has a greatest height. */
export const MOST_LINES = 100_000;
const MOST_FILES = 500;
const MOST_CHARACTERS = 16_000_000;

/** The least recently used comes first, and is dropped at either bound. */
const kept = new Map<string, Content>();
let characters = 0;

/** The path counts too, since it chooses the grammar. */
export function contentKey({ path, old, new: now }: ChangedFile): string {
  return `${old?.id} ${now?.id} ${path}`;
}

export function toContent(answer: FileDiff): Content {
  if (answer.kind !== "text") return answer;
  const [old, now] = [new Text(answer.old ?? ""), new Text(answer.new ?? "")];
  const endings = new Set([old.endings, now.endings].filter(Boolean));
  return { ...answer, old, new: now, endingsDiffer: endings.size > 1 || endings.has("mixed") };
}

export function keptContent(file: ChangedFile): Content | undefined {
  const key = contentKey(file);
  const content = kept.get(key);
  if (content && kept.delete(key)) kept.set(key, content);
  return content;
}

/** Never rejects. A failure is not kept. */
export async function loadContent(task: string, file: ChangedFile): Promise<Content> {
  const lines = file.added + file.removed;
  if (lines > MOST_LINES) return { kind: "too_long", lines };
  try {
    return keptContent(file) ?? keep(file, toContent(await call("diff.file", { task, file })));
  } catch (thrown) {
    return { kind: "failed", error: toApiError(thrown) };
  }
}

function keep(file: ChangedFile, content: Content): Content {
  const earlier = keptContent(file);
  if (earlier) return earlier;
  kept.set(contentKey(file), content);
  characters += sizeOf(content);
  for (const [key, oldest] of kept) {
    if (kept.size <= MOST_FILES && characters <= MOST_CHARACTERS) break;
    kept.delete(key);
    characters -= sizeOf(oldest);
  }
  return content;
}

function sizeOf(content: Content): number {
  if (content.kind === "text") return content.old.whole.length + content.new.whole.length;
  return content.kind === "image" ? (content.old?.length ?? 0) + (content.new?.length ?? 0) : 0;
}
