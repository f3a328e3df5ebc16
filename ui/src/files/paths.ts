export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Empty at the top. */
export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** The folders around it, but for the top. */
export function foldersAround(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [...foldersAround(folder), folder] : [];
}
