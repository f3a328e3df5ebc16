import type { ChangedFile } from "../api/generated";
import { spell } from "./sheet/pieces";

/** The characters that stand for bytes which are not UTF-8. */
const RAW_BYTE = /[\uf780-\uf7ff]/g;

/** On one line, with nothing hidden. */
export function shownPath(path: string): string {
  const hex = (byte: string) => `\\x${(byte.charCodeAt(0) - 0xf700).toString(16)}`;
  return spell(path.replaceAll("\n", "\\n").replaceAll("\t", "\\t").replace(RAW_BYTE, hex));
}

export function splitPath(path: string): { folder: string; name: string } {
  const shown = shownPath(path);
  const slash = shown.lastIndexOf("/");
  return { folder: shown.slice(0, slash + 1), name: shown.slice(slash + 1) };
}

export function changeOf({ old, new: now, old_path }: ChangedFile) {
  if (!old) return "Added";
  if (!now) return "Deleted";
  return old_path === null ? "Modified" : "Renamed";
}
