import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { memo, useMemo, useState } from "react";
import { agentsQuery } from "../api/queries";
import { useKeymap } from "../commands/registry";
import { shortcutLabel } from "../commands/shortcuts";
import { StatusMark, StatusWord } from "../design/Status";
import { closeDialogNow } from "../dialogs/store";
import { changeLayout, useLayout } from "../layout/store";
import { usePlace } from "../workspace/current";
import type { Facts } from "../workspace/place";
import { allEntries, type Entry, searchEntry } from "./entries";
import { Picker } from "./Picker";
import { rank, recentFirst } from "./rank";

const MOST_REMEMBERED = 30;

/** Too many to browse. */
const ONLY_WHEN_TYPED = ["Sessions", "Settings"];

function listFor(query: string, entries: Entry[], recent: string[]): Entry[] {
  if (query) return [...rank(entries, query, recent), searchEntry(query)];
  return recentFirst(entries, recent).filter(({ section }) => !ONLY_WHEN_TYPED.includes(section));
}

function choose({ id, run }: Entry): void {
  const others = useLayout.getState().recentPicks.filter((other) => other !== id);
  changeLayout({ recentPicks: [id, ...others].slice(0, MOST_REMEMBERED) });
  closeDialogNow();
  run();
}

export function Palette({ facts }: { facts: Facts }) {
  const place = usePlace(facts);
  const keymap = useKeymap();
  const own = useQuery(agentsQuery()).data?.agents;
  const ofTask = useQuery(agentsQuery(place.task?.machine)).data?.agents;
  const recent = useLayout((layout) => layout.recentPicks);
  const [query, setQuery] = useState("");
  const [selected, setSelected] = useState("");
  const entries = useMemo(
    () => allEntries(facts, place, { own, ofTask }, keymap),
    [facts, place, own, ofTask, keymap],
  );
  const wanted = query.trim();
  const shown = useMemo(() => listFor(wanted, entries, recent), [wanted, entries, recent]);
  const onQuery = (text: string) => {
    setQuery(text);
    setSelected("");
  };
  return (
    <Picker
      label="Command palette"
      placeholder="Type a command, a task or text to search for"
      query={query}
      onQuery={onQuery}
      selected={(shown.find(({ id }) => id === selected) ?? shown[0])?.id ?? ""}
      onSelected={setSelected}
    >
      <List entries={shown} grouped={!wanted} />
    </Picker>
  );
}

// Memoised, so that an arrow key redraws two rows and not all of them.
const List = memo(function List({ entries, grouped }: { entries: Entry[]; grouped: boolean }) {
  return (
    <Command.List label="Matches">{grouped ? sections(entries) : entries.map(item)}</Command.List>
  );
});

function sections(entries: Entry[]) {
  return [...new Set(entries.map(({ section }) => section))].map((name) => (
    <Command.Group key={name} value={name} heading={<div className="picker-heading">{name}</div>}>
      {entries.filter(({ section }) => section === name).map(item)}
    </Command.Group>
  ));
}

function item(entry: Entry) {
  const { id, label, detail, icon: Icon, status, shortcut } = entry;
  return (
    <Command.Item key={id} className="picker-item" value={id} onSelect={() => choose(entry)}>
      <Icon />
      <span className="truncate">{label}</span>
      <small className="grow truncate">{detail}</small>
      {status && <StatusWord {...status} />}
      {status && <StatusMark tone={status.tone} />}
      {shortcut && <kbd>{shortcutLabel(shortcut)}</kbd>}
    </Command.Item>
  );
}
