import "./shortcuts.css";
import { useState } from "react";
import { FilterField } from "../design/Form";
import { matchesWords } from "./filter";
import { commandsByGroup, useKeymap } from "./registry";
import { ShortcutRow } from "./ShortcutRow";

/** The Shortcuts section of the settings. */
export function ShortcutEditor() {
  const { shortcuts } = useKeymap();
  const [query, setQuery] = useState("");
  const groups = commandsByGroup()
    .map(({ group, members }) => ({
      group,
      members: members.filter(([id, { name }]) =>
        matchesWords(query, [group, name, id], shortcuts.get(id) ?? []),
      ),
    }))
    .filter(({ members }) => members.length > 0);
  return (
    <>
      <FilterField label="Filter commands" data-default value={query} onChange={setQuery} />
      {groups.length === 0 && <p className="nothing-found">No command matches.</p>}
      {groups.map(({ group, members }) => (
        <section key={group} aria-label={group}>
          <h3 className="group-heading">{group}</h3>
          {members.map(([id, { name }]) => (
            <ShortcutRow key={id} id={id} name={name} shortcuts={shortcuts.get(id) ?? []} />
          ))}
        </section>
      ))}
    </>
  );
}
