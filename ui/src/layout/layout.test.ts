import { expect, test } from "vitest";
import { DEFAULT_LAYOUT, parseLayout, pruneLayout, SIDEBAR_WIDTH } from "./layout";

const alone = (tab) => ({
  tree: { kind: "pane", share: 1, tabs: [tab], front: tab },
  focused: tab,
  zoomed: false,
});

const saved = {
  version: 1,
  selection: { kind: "task", id: "t1", project: "p1" },
  gridOpen: false,
  gridShowsShells: true,
  arrangements: { t1: alone("s1"), t2: alone("s2") },
  views: { t1: { tabs: [{ kind: "review" }, { kind: "file", path: "a" }], front: "file:a" } },
  drafts: [],
  sideOpen: false,
  sideTab: "files",
  sideWidth: 400,
  splitDiffs: true,
  listsDiffFiles: true,
  collapsedProjects: ["p2"],
  sidebarWidth: 300,
  lastAgent: "codex",
  recentPicks: ["task.new"],
  updatesCheckedAt: 1_700_000_000_000,
  releaseFound: "0.2.0",
};

test("a saved layout comes back as it was", () => {
  expect(parseLayout(JSON.parse(JSON.stringify(saved)))).toEqual(saved);
});

test.each([null, 7, "text", [], { ...saved, version: 2 }])("%j gives the default", (value) => {
  expect(parseLayout(value)).toEqual(DEFAULT_LAYOUT);
});

test("a bad field costs only itself", () => {
  const damaged = { ...saved, arrangements: 4, sidebarWidth: 1e9 };
  expect(parseLayout(damaged)).toEqual({
    ...saved,
    arrangements: {},
    sidebarWidth: SIDEBAR_WIDTH.max,
  });
});

test("a task that has gone hands the selection to its project", () => {
  const tabsOf = (task) => (task === "t2" ? ["s2"] : []);
  expect(pruneLayout(saved, (id) => ["p1", "t2"].includes(id), tabsOf)).toEqual({
    ...saved,
    selection: { kind: "project", id: "p1" },
    arrangements: { t2: alone("s2") },
    views: {},
    collapsedProjects: [],
  });
  expect(pruneLayout(saved, () => false, tabsOf).selection).toBeNull();
});
