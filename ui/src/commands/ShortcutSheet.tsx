import "./shortcuts.css";
import { useState } from "react";
import { ON_MAC } from "../app/platform";
import { Button } from "../design/Button";
import { FilterField } from "../design/Form";
import { LargeDialog } from "../dialogs/LargeDialog";
import { openDialog } from "../dialogs/store";
import { matchesWords } from "./filter";
import { FIXED_KEYS, GESTURES } from "./fixedKeys";
import type { Keymap } from "./keymap";
import { commandsByGroup, useKeymap } from "./registry";
import { parseShortcut, type Shortcut, shortcutLabel } from "./shortcuts";
import { terminalKeyWarning } from "./warnings";

interface Line {
  group: string;
  name: string;
  keys: Shortcut[];
  gesture?: string;
  warning?: string;
}

function allLines({ shortcuts }: Keymap): Line[] {
  const bound = commandsByGroup().flatMap(({ group, members }) =>
    members.map(([id, { name }]) => {
      const keys = shortcuts.get(id) ?? [];
      return { group, name, keys, warning: terminalKeyWarning(keys) };
    }),
  );
  const fixed = FIXED_KEYS.map((line) => ({
    ...line,
    keys: line.keys.map((text) => parseShortcut(text)).filter((parsed) => "key" in parsed),
  }));
  const gestures = GESTURES.map(({ name, mac, other }) => ({
    group: "In a terminal",
    name,
    keys: [],
    gesture: ON_MAC ? mac : other,
  }));
  return [...bound.filter(({ keys }) => keys.length > 0), ...fixed, ...gestures];
}

export function ShortcutSheet() {
  const [query, setQuery] = useState("");
  const lines = allLines(useKeymap()).filter(({ group, name, keys }) =>
    matchesWords(query, [group, name], keys),
  );
  const groups = [...new Set(lines.map(({ group }) => group))];
  const change = () => openDialog({ kind: "settings", section: "Shortcuts" });
  return (
    <LargeDialog
      title="Keyboard shortcuts"
      tools={
        <>
          <FilterField label="Filter shortcuts" data-default value={query} onChange={setQuery} />
          <Button onClick={change}>Change</Button>
        </>
      }
    >
      <div className="sheet" tabIndex={0}>
        {groups.length === 0 && <p className="nothing-found">No shortcut matches.</p>}
        <div className="sheet-columns">
          {groups.map((group) => (
            <Group key={group} name={group} lines={lines.filter((line) => line.group === group)} />
          ))}
        </div>
      </div>
    </LargeDialog>
  );
}

function Group({ name: group, lines }: { name: string; lines: Line[] }) {
  return (
    <section aria-label={group}>
      <h3 className="group-heading">{group}</h3>
      <ul>
        {lines.map(({ name, keys, gesture, warning }) => (
          <li key={name} className="sheet-line">
            <span className="grow">{name}</span>
            {keys
              .map((shortcut) => shortcutLabel(shortcut))
              .map((label) => (
                <kbd key={label} className="keycap">
                  {label}
                </kbd>
              ))}
            {gesture && <kbd className="keycap">{gesture}</kbd>}
            {warning && <p className="key-warning">{warning}</p>}
          </li>
        ))}
      </ul>
    </section>
  );
}
