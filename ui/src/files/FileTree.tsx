import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { ChevronDown, ChevronRight, File } from "lucide-react";
import { useCallback, useEffect, useMemo } from "react";
import type { FolderEntry } from "../api/generated";
import { refresh } from "../api/queries";
import { Button } from "../design/Button";
import { CursorList } from "../design/CursorList";
import { WithContextMenu } from "../design/Menu";
import { ErrorNotice } from "../design/Notice";
import { showFile, useFileInFront } from "../views/actions";
import { pathMenu } from "./actions";
import { folderOf, foldersAround, shownPath } from "./paths";
import { entriesQuery } from "./queries";
import { browse, browsingOf, useBrowsing } from "./store";
import { flatten, foldersInView, nextStartingWith, type TreeRow } from "./tree";

const INDENT = 12;

function useRows(task: string) {
  const expanded = useBrowsing(task, "expanded");
  const folders = useMemo(() => foldersInView(expanded), [expanded]);
  const combine = useCallback(
    (results: UseQueryResult<FolderEntry[]>[]) => {
      const rows = flatten(new Map(folders.map((path, at) => [path, results[at]?.data ?? []])));
      // A folder that has gone fails too, but has no row.
      const isShown = (path?: string) =>
        !path || rows.some((row) => row.expanded && row.id === path);
      const failed = results.find(({ error }, at) => error && isShown(folders[at]));
      return { rows, error: failed?.error, isEmpty: results[0]?.data?.length === 0 };
    },
    [folders],
  );
  return useQueries({ queries: folders.map((path) => entriesQuery(task, path)), combine });
}

/** Opens the folders around the file in front, and puts the cursor on it. */
function useFollowingFront(task: string): void {
  const front = useFileInFront(task);
  useEffect(() => {
    if (front === undefined) return;
    const expanded = new Set([...browsingOf(task).expanded, ...foldersAround(front)]);
    browse(task, { expanded: [...expanded], cursor: front });
  }, [task, front]);
}

export function FileTree({ task }: { task: string }) {
  const { rows, error, isEmpty } = useRows(task);
  const cursor = useBrowsing(task, "cursor");
  useFollowingFront(task);
  const moveTo = (path: string | undefined) => path && browse(task, { cursor: path });
  const toggle = ({ id, expanded }: TreeRow) => {
    const others = browsingOf(task).expanded.filter((path) => path !== id);
    browse(task, { expanded: expanded ? others : [...others, id] });
  };
  const onKey = (key: string, row: TreeRow) => {
    if (row.is_folder && key === (row.expanded ? "ArrowLeft" : "ArrowRight")) toggle(row);
    else if (key === "ArrowLeft") moveTo(folderOf(row.id));
    else if (key === "ArrowRight") moveTo(rows.find(({ id }) => folderOf(id) === row.id)?.id);
    else if (/^\S$/u.test(key)) moveTo(nextStartingWith(rows, row, key)?.id);
    else return false;
    return true;
  };
  const attributes = ({ id, depth, is_folder, is_ignored, expanded }: TreeRow) => ({
    className: is_ignored ? "file-row ignored" : "file-row",
    style: { paddingLeft: 6 + depth * INDENT },
    title: shownPath(id) + (is_ignored ? " (ignored)" : ""),
    "aria-level": depth + 1,
    "aria-expanded": is_folder ? expanded : undefined,
    onContextMenu: () => moveTo(id),
  });
  return (
    <>
      {error && (
        <ErrorNotice banner error={error}>
          <Button onClick={() => void refresh(["files"])}>Try again</Button>
        </ErrorNotice>
      )}
      {isEmpty && <p className="nothing-found">This folder is empty.</p>}
      <WithContextMenu items={cursor ? pathMenu(task, cursor) : []}>
        <div className="file-tree">
          <CursorList
            label="Files"
            rowHeight={24}
            onCursor={moveTo}
            onChoose={(row) => (row.is_folder ? toggle(row) : showFile(task, row.id))}
            {...{ rows, cursor, onKey, attributes }}
          >
            {(row) => <Entry row={row} />}
          </CursorList>
        </div>
      </WithContextMenu>
    </>
  );
}

function Entry({ row: { name, is_folder, expanded } }: { row: TreeRow }) {
  const Chevron = expanded ? ChevronDown : ChevronRight;
  return (
    <>
      {is_folder ? <Chevron /> : <File />}
      <span className="truncate">{shownPath(name)}</span>
    </>
  );
}
