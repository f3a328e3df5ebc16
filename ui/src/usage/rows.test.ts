import { expect, test } from "vitest";
import { rowsOf, unpricedModels } from "./rows";

const usage = (cost_usd, calls, unpriced_calls = 0) => ({ cost_usd, calls, unpriced_calls });

const REPORT = {
  by_model: { a: usage(null, 2, 2), b: usage(1, 9), c: usage(null, 5, 5), d: usage(3, 2, 1) },
  by_agent: { claude: usage(1, 1), gone: usage(2, 1) },
  by_task: [
    { id: "t1", name: "login", usage: usage(2, 1) },
    { id: null, name: null, usage: usage(1, 1) },
  ],
};

test("the dearest come first, and the unpriced last", () => {
  expect(rowsOf(REPORT, "model", []).map(({ name }) => name)).toEqual(["d", "b", "c", "a"]);
  expect(unpricedModels(REPORT)).toEqual(["c", "a", "d"]);
});

test("an agent has its label while it has a profile", () => {
  const rows = rowsOf(REPORT, "agent", [{ name: "claude", label: "Claude Code" }]);
  expect(rows.map(({ narrowing }) => narrowing)).toEqual([
    { by: "agent", id: "gone", name: "gone" },
    { by: "agent", id: "claude", name: "Claude Code" },
  ]);
});

test("usage outside any task is named, and cannot be narrowed to", () => {
  expect(rowsOf(REPORT, "task", []).map(({ name, narrowing }) => [name, narrowing?.id])).toEqual([
    ["login", "t1"],
    ["Outside any task", undefined],
  ]);
});
