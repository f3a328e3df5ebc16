// The rows of the Changes tab.

import type { ChangedFile, DiffScope } from "../../api/generated";

export type Group = "conflicted" | "staged" | "unstaged" | "base";

export type Entry = { id: string; group: Group } & (
  | { kind: "heading"; files: ChangedFile[]; count: number }
  | { kind: "file"; file: ChangedFile }
  | { kind: "conflict"; path: string }
);

export const HEADINGS: Record<Group, string> = {
  conflicted: "Conflicts",
  staged: "Staged",
  unstaged: "Not staged",
  base: "Committed",
};

export const scopeOf = (group: Group): DiffScope => ({
  kind: group === "conflicted" ? "base" : group,
});

type Diffs = Record<Exclude<Group, "conflicted">, ChangedFile[]>;

/** A file in conflict is listed only as that, and a committed one only if nothing is newer. */
export function entriesOf(conflicted: string[], diffs: Diffs): Entry[] {
  const without = (files: ChangedFile[], paths: string[]) => {
    const listed = new Set(paths);
    return files.filter(({ path }) => !listed.has(path));
  };
  const uncommitted = [...diffs.staged, ...diffs.unstaged].map(({ path }) => path);
  return [
    ...headed("conflicted", [], conflicted.map(conflict)),
    ...fileGroup("staged", without(diffs.staged, conflicted)),
    ...fileGroup("unstaged", without(diffs.unstaged, conflicted)),
    ...fileGroup("base", without(diffs.base, [...conflicted, ...uncommitted])),
  ];
}

function conflict(path: string): Entry {
  return { id: `conflicted ${path}`, group: "conflicted", kind: "conflict", path };
}

function fileGroup(group: Group, files: ChangedFile[]): Entry[] {
  const entry = (file: ChangedFile): Entry => ({
    id: `${group} ${file.path}`,
    group,
    kind: "file",
    file,
  });
  return headed(group, files, files.map(entry));
}

function headed(group: Group, files: ChangedFile[], entries: Entry[]): Entry[] {
  const heading: Entry = { id: group, group, kind: "heading", files, count: entries.length };
  return entries.length > 0 ? [heading, ...entries] : [];
}
