import type { FileMatch, FileMatches } from "../api/generated";
import { count } from "../design/wording";

export interface MatchRow {
  id: string;
  /** For a file's heading, its first. */
  match: FileMatch;
  isHeading: boolean;
}

export function matchRows(matches: FileMatch[]): MatchRow[] {
  return matches.flatMap((match, at) => {
    const row = { id: `${match.line}:${match.path}`, match, isHeading: false };
    const isFirst = matches[at - 1]?.path !== match.path;
    return isFirst ? [{ id: `:${match.path}`, match, isHeading: true }, row] : row;
  });
}

export function summariseMatches({ matches, has_more, skipped }: FileMatches): string {
  const files = new Set(matches.map(({ path }) => path)).size;
  return [
    files > 0
      ? `${count(matches.length, "line")} in ${count(files, "file")}.`
      : "No matches outside ignored files.",
    has_more && "The list stops at its limit.",
    skipped > 0 && `${count(skipped, "file")} could not be searched.`,
  ]
    .filter(Boolean)
    .join(" ");
}
