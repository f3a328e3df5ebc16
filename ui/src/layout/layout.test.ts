import { expect, test } from "vitest";
import { DEFAULT_LAYOUT, parseLayout, pruneLayout, SIDEBAR_WIDTH } from "./layout";

const saved = {
  version: 1,
  selection: { kind: "task", id: "t1", project: "p1" },
  activeTabs: { t1: "s1", t2: "s2" },
  collapsedProjects: ["p2"],
  sidebarWidth: 300,
  lastAgent: "codex",
};

test("a saved layout comes back as it was", () => {
  expect(parseLayout(JSON.parse(JSON.stringify(saved)))).toEqual(saved);
});

test.each([null, 7, "text", [], { ...saved, version: 2 }])("%j gives the default", (value) => {
  expect(parseLayout(value)).toEqual(DEFAULT_LAYOUT);
});

test("a bad field costs only itself", () => {
  const damaged = { ...saved, activeTabs: { t1: 4 }, sidebarWidth: 1e9 };
  expect(parseLayout(damaged)).toEqual({
    ...saved,
    activeTabs: {},
    sidebarWidth: SIDEBAR_WIDTH.max,
  });
});

test("pruning nothing returns the same object", () => {
  expect(pruneLayout(saved, () => true)).toBe(saved);
});

test("a task that has gone hands the selection to its project", () => {
  expect(pruneLayout(saved, (id) => ["p1", "t2", "s2"].includes(id))).toEqual({
    ...saved,
    selection: { kind: "project", id: "p1" },
    activeTabs: { t2: "s2" },
    collapsedProjects: [],
  });
  expect(pruneLayout(saved, () => false).selection).toBeNull();
});
