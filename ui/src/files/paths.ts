import { spell } from "../design/unseen";

/** The characters that stand for bytes which are not UTF-8. */
const RAW_BYTE = /[\uf780-\uf7ff]/g;

/** On one line, with nothing hidden. */
export function shownPath(path: string): string {
  const hex = (byte: string) => `\\x${(byte.charCodeAt(0) - 0xf700).toString(16)}`;
  return spell(path.replaceAll("\n", "\\n").replaceAll("\t", "\\t").replace(RAW_BYTE, hex));
}

export const shownName = (path: string) => shownPath(path.slice(path.lastIndexOf("/") + 1));

/** Empty at the top. */
export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** The folders around it, but for the top. */
export function foldersAround(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [...foldersAround(folder), folder] : [];
}
