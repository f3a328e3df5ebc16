import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { FIXED_KEYS } from "./fixedKeys";
import { buildKeymap, defaultKeys } from "./keymap";
import { commands, commandsByGroup, registerCommands } from "./registry";
import { parseShortcut, shortcutText } from "./shortcuts";
import { isTerminalKey } from "./terminalKeys";

vi.stubGlobal("matchMedia", () => ({ matches: false }));
registerCommands((await import("./table")).COMMANDS);

describe.each([
  ["macOS", true],
  ["Linux and Windows", false],
])("the default shortcuts on %s", (_, mac) => {
  const { shortcuts, problems } = buildKeymap(commands, {}, mac);

  test("can be read, and do not clash", () => {
    expect(shortcuts.size).toBeGreaterThan(0);
    expect(problems).toEqual([]);
  });

  test("leave terminal keys alone", () => {
    const taken = [...shortcuts.values()].flat().filter(isTerminalKey);
    expect(taken.map((shortcut) => shortcutText(shortcut, mac))).toEqual([]);
  });
});

test("ids are snake_case, and no two commands have one name", () => {
  expect([...commands.keys()].filter((id) => !/^[a-z]+\.[a-z\d_]+$/.test(id))).toEqual([]);
  expect(new Set([...commands.values()].map(({ name }) => name)).size).toBe(commands.size);
});

test("the fixed keys can be read", () => {
  expect(FIXED_KEYS.flatMap(({ keys }) => keys).filter((key) => parseShortcut(key).error)).toEqual(
    [],
  );
});

test("the menu bar on macOS runs only commands that exist", () => {
  const menu = readFileSync(`${import.meta.dirname}/../../../src-tauri/src/menu_macos.rs`, "utf8");
  const ids = [...menu.matchAll(/"command:([^"]+)"/g)].map(([, id]) => id);
  expect(ids.length).toBeGreaterThan(10);
  expect(ids.filter((id) => !commands.has(id))).toEqual([]);
});

const cell = (texts) => texts.map((text) => `\`${text}\``).join(", ");
const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");

function commandTables() {
  const row = ([id, command]) => [
    cell([id]),
    command.name,
    cell(defaultKeys(command, false)),
    cell(defaultKeys(command, true)),
  ];
  const head = ["id", "command", "Linux and Windows", "macOS"];
  return commandsByGroup().map(
    ({ group, members }) => `### ${group}\n\n${table(head, members.map(row))}`,
  );
}

// `npm test -w ui -- --update` rewrites the tables.
test("docs/shortcuts.md lists every command and fixed key", async () => {
  const file = `${import.meta.dirname}/../../../docs/shortcuts.md`;
  const [prose] = readFileSync(file, "utf8").split("\n## Commands\n");
  const fixed = table(
    ["where", "action", "keys"],
    FIXED_KEYS.map(({ group, name, keys }) => [group, name, cell(keys)]),
  );
  const page = [prose, "## Commands\n", ...commandTables(), "## Fixed keys\n", fixed].join("\n");
  await expect(page).toMatchFileSnapshot(file);
});
