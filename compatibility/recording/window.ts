// What a window saves. No window is opened, so each is checked against the window's code instead.
import assert from "node:assert/strict";

import type { JsonObject } from "../comparing/json.ts";
import { geometryFields, layoutModule } from "../playing/window.ts";

export function windowFile(): string {
  const geometry = { width: 1400, height: 900, maximized: true, position: [40, 60] };
  assert.deepEqual(Object.keys(geometry), Object.keys(geometryFields()), "window.json has changed");
  return JSON.stringify(geometry);
}

/** No field has its default, since one that is no longer read falls back to that in silence. */
export async function unusualLayout(project: string, task: string, session: string) {
  const pane = (tab: string, share: number) => ({ kind: "pane", share, tabs: [tab], front: tab });
  const column = { kind: "split", share: 2, axis: "column", parts: [pane("a", 3), pane("b", 4)] };
  const tree = { kind: "split", share: 5, axis: "row", parts: [pane(session, 6), column] };
  const tabs: JsonObject[] = [{ kind: "review" }, { kind: "file", path: "cart.txt" }];
  const layout: JsonObject = {
    version: 1,
    selection: { kind: "task", id: task, project },
    gridOpen: true,
    gridShowsShells: true,
    arrangements: { [task]: { tree, focused: session, zoomed: true } },
    views: { [task]: { tabs, front: "file:cart.txt", last: "review" } },
    drafts: [{ task, path: "cart.txt", text: "Not saved yet\n", version: "1", orphanedAt: 1 }],
    collapsedProjects: [project],
    sidebarWidth: 333,
    sideOpen: false,
    sideTab: "turns",
    sideWidth: 444,
    listsDiffFiles: true,
    splitDiffs: true,
    lastAgent: "claude",
    recentPicks: ["task.new"],
    updatesCheckedAt: 1,
    releaseFound: "9.0.0",
  };
  const { DEFAULT_LAYOUT, parseLayout } = await layoutModule();
  assert.deepEqual(parseLayout(layout), layout, "the window would not save this layout");
  for (const [key, value] of Object.entries(DEFAULT_LAYOUT)) {
    if (key !== "version") assert.notDeepEqual(layout[key], value, `${key} has its default`);
  }
  return layout;
}
