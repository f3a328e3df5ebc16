import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { DEFAULT_SETTINGS } from "../api/generated";
import { THEMES } from "../theme/themes";
import { RATES } from "./prices";

vi.stubGlobal("navigator", { userAgent: "Macintosh" });
const { allFields } = await import("./fields");

const SETTINGS = Object.entries(DEFAULT_SETTINGS)
  .flatMap(([table, values]) =>
    values === null
      ? [{ key: [table], value: null }]
      : Object.entries(values).map(([name, value]) => ({ key: [table, name], value })),
  )
  .filter(({ key }) => key.join(".") !== "builtin.mcp");

test("the page has a field for every setting", () => {
  const paths = (settings) => settings.map(({ key }) => key.join(".")).toSorted();
  expect(paths(allFields([]))).toEqual(paths(SETTINGS));
});

test("an agent has a field for its hooks if it has any, and the user's own for what it is like", () => {
  const agent = (name, built_in, launch_only) => ({
    name,
    built_in,
    launch_only,
    availability: {},
  });
  const agents = [
    agent("claude", true, false),
    agent("aider", true, true),
    agent("my", false, true),
  ];
  const keys = allFields(agents).flatMap(({ key }) =>
    key[0] === "agents" ? [key.slice(1).join(".")] : [],
  );
  expect(keys).toEqual(["claude.args", "claude.hooks", "aider.args", "my.args", "my.like"]);
});

test("docs/configuration.md has every default and every theme", () => {
  const page = readFileSync(`${import.meta.dirname}/../../../docs/configuration.md`, "utf8");
  const lines = SETTINGS.map(({ key, value }) =>
    value === null ? `\n# ${key.at(-1)} = ` : `\n${key.at(-1)} = ${JSON.stringify(value)}`,
  );
  const themes = THEMES.map(({ name }) => `\`${name}\``);
  const rates = RATES.map(({ key }) => `\n${key} = `);
  expect([...lines, ...rates, ...themes].filter((text) => !page.includes(text))).toEqual([]);
});
