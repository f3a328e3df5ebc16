import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { File } from "lucide-react";
import { useMemo, useState } from "react";
import { ErrorNotice } from "../design/Notice";
import { closeDialogNow } from "../dialogs/store";
import { Picker } from "../palette/Picker";
import { filesWithTabs, showFile } from "../views/actions";
import { parseWanted, pathFinder } from "./find";
import { folderOf, shownName, shownPath } from "./paths";
import { pathsQuery } from "./queries";

/** The list trims an item's value, and a name may start or end with a space. */
const idOf = encodeURIComponent;

export function QuickOpen({ task }: { task: string }) {
  const { data: paths, error } = useQuery(pathsQuery(task));
  const [query, setQuery] = useState("");
  const [selected, setSelected] = useState("");
  const find = useMemo(() => pathFinder(paths ?? []), [paths]);
  const { words, line, column } = useMemo(() => parseWanted(query), [query]);
  const found = useMemo(
    () => (words.length > 0 ? find(words) : [...new Set([...filesWithTabs(task), ...find([])])]),
    [task, find, words],
  );
  const ids = found.map((path) => idOf(path));
  const open = (path: string) => {
    closeDialogNow();
    showFile(task, path, line, { column });
  };
  const onQuery = (text: string) => {
    setQuery(text);
    setSelected("");
  };
  return (
    <Picker
      label="Go to file"
      placeholder="Type part of a file’s name, and :12 for a line"
      selected={ids.includes(selected) ? selected : (ids[0] ?? "")}
      onSelected={setSelected}
      {...{ query, onQuery }}
    >
      {error && <ErrorNotice banner error={error} />}
      <Command.List label="Files">
        {found.map((path) => (
          <Command.Item
            key={path}
            className="picker-item"
            value={idOf(path)}
            onSelect={() => open(path)}
          >
            <File />
            <span className="truncate">{shownName(path)}</span>
            <small className="grow truncate">{shownPath(folderOf(path))}</small>
            {line !== undefined && <small>Line {line}</small>}
          </Command.Item>
        ))}
      </Command.List>
      {found.length === 0 && !error && (
        <p className="nothing-found">
          {paths ? "No file matches. Ignored files are only in the tree." : "Listing the files…"}
        </p>
      )}
    </Picker>
  );
}
