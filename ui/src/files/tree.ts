import type { FolderEntry } from "../api/generated";
import { foldersAround } from "./paths";

export interface TreeRow extends FolderEntry {
  /** Its path. */
  id: string;
  depth: number;
  expanded: boolean;
}

/** The folders whose entries can be seen, with the top. */
export function foldersInView(expanded: string[]): string[] {
  const open = new Set(expanded);
  return ["", ...expanded.filter((path) => foldersAround(path).every((outer) => open.has(outer)))];
}

/** `listings` has each open folder, with no entries while it is being read. */
export function flatten(listings: Map<string, FolderEntry[]>, folder = "", depth = 0): TreeRow[] {
  return (listings.get(folder) ?? []).flatMap((entry) => {
    const id = folder ? `${folder}/${entry.name}` : entry.name;
    const row = { ...entry, id, depth, expanded: entry.is_folder && listings.has(id) };
    return row.expanded ? [row, ...flatten(listings, id, depth + 1)] : row;
  });
}

/** The next row whose name starts with the letter, wrapping round. */
export function nextStartingWith(rows: TreeRow[], from: TreeRow, letter: string) {
  const at = rows.indexOf(from);
  const starts = ({ name }: TreeRow) => name.toLowerCase().startsWith(letter.toLowerCase());
  return rows.find((row, index) => index > at && starts(row)) ?? rows.find(starts);
}
