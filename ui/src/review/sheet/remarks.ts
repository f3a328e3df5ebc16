// Changes that lines alone would not show.

import type { ChangedFile, Hunk, Side } from "../../api/generated";
import { byteSize, count } from "../../design/wording";
import { type Content, type Lines, MOST_LINES } from "./content";

const MODES: Record<string, string> = {
  "100644": "a plain file",
  "100755": "an executable",
  "120000": "a symbolic link",
  "160000": "a submodule",
};

export function remarksOn(file: ChangedFile, content: Content): string[] {
  const onLines =
    content.kind === "text" ? [endings(content), encoding(content), sameness(file, content)] : [];
  return [mode(file), ...onLines].filter((remark) => remark !== undefined);
}

function mode({ old, new: now }: ChangedFile): string | undefined {
  const named = (bits: string) => `${MODES[bits] ?? "a file"} (${bits})`;
  if (old && now && old.mode !== now.mode)
    return `Changed from ${named(old.mode)} to ${named(now.mode)}.`;
  const bits = (now ?? old)?.mode;
  if (bits === "120000") return "A symbolic link, whose text is where it leads.";
  return !old && bits === "100755" ? `Added as ${named(bits)}.` : undefined;
}

function endings({ old, new: now, endingsDiffer }: Lines): string | undefined {
  if (!endingsDiffer) return undefined;
  const [before, after] = [old.endings, now.endings];
  if (!before || !after || before === after) return "It has both LF and CRLF line endings.";
  return `Line endings changed from ${before} to ${after}.`;
}

/** Hunks are found in the bytes, so one may have the same text on both sides. */
function encoding(lines: Lines): string | undefined {
  const textOf = (hunk: Hunk, side: Side) => {
    const [text, first] = [lines[side], hunk[`${side}_start`]];
    return text.whole.slice(text.start(first), text.start(first + hunk[`${side}_count`]));
  };
  return lines.hunks.some((hunk) => textOf(hunk, "old") === textOf(hunk, "new"))
    ? "Some lines read the same, and differ in their encoding or a byte order mark."
    : undefined;
}

function sameness(file: ChangedFile, { hunks }: Lines): string | undefined {
  if (hunks.length > 0) return undefined;
  if (!file.old || !file.new) return "An empty file.";
  return file.old_path === null ? undefined : "Renamed, with no change to its text.";
}

type Opaque = Extract<Content, { kind: "binary" | "too_large" | "too_long" | "submodule" }>;

export function describeBody(content: Opaque): string {
  switch (content.kind) {
    case "binary":
      return `A binary file: ${fromTo(content, byteSize)}.`;
    case "too_large":
      return `Too large to show: ${fromTo(content, byteSize)}. The limit is ${byteSize(content.limit)}.`;
    case "too_long":
      return `Too long to show: ${count(content.lines, "changed line")}. The limit is ${count(MOST_LINES, "line")}.`;
    case "submodule":
      return `A submodule: ${fromTo(content, (commit) => `commit ${commit.slice(0, 10)}`)}.`;
  }
}

function fromTo<Value>(sides: Record<Side, Value | null>, word: (value: Value) => string): string {
  const words = [sides.old, sides.new].flatMap((value) => (value === null ? [] : word(value)));
  return words.length > 1 ? `was ${words.join(", and is now ")}` : words.join("");
}
