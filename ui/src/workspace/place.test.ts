import { expect, test } from "vitest";
import { findPlace, stepFrom } from "./place";

const facts = {
  projects: [{ id: "p1" }, { id: "p2" }],
  tasks: [{ id: "t1", project: "p2" }],
  sessions: [
    { id: "second", task: "t1", position: 2 },
    { id: "first", task: "t1", position: 1 },
    { id: "loose", task: null, position: 1 },
  ],
};

const inTask = { kind: "task", id: "t1", project: "p2" };

const fronting = (tab) => ({
  arrangements: { t1: { tree: { kind: "pane", share: 1, tabs: [tab], front: tab }, focused: tab } },
});

function shown(selection, layout = {}, sessions = facts.sessions) {
  const place = findPlace({ selection, arrangements: {}, ...layout }, { ...facts, sessions });
  const tabs = [...place.tabs.values()].map(({ id }) => id);
  return [place.project?.id, place.task?.id, place.session?.id, tabs.join()];
}

test("a task shows its remembered tab, or else its first", () => {
  expect(shown(inTask, fronting("session:2"))).toEqual(["p2", "t1", "second", "first,second"]);
  expect(shown(inTask, fronting("session:9"))).toEqual(["p2", "t1", "first", "first,second"]);
});

test("a restarted session has a tab while the old one is listed, and then takes its place", () => {
  const [second, first] = facts.sessions;
  const again = { ...second, id: "again" };
  const layout = fronting("session:2");
  expect(shown(inTask, layout, [first, second, again])[3]).toBe("first,second,again");
  expect(shown(inTask, layout, [first, again])[2]).toBe("again");
});

test("under the grid there is no task or session for a command to act on", () => {
  expect(shown(inTask, { gridOpen: true })).toEqual(["p2", undefined, undefined, ""]);
});

test("a task that has gone gives way to its project, not to another task", () => {
  const gone = { kind: "task", id: "gone", project: "p2" };
  expect(shown(gone)).toEqual(["p2", undefined, undefined, ""]);
});

test("a session without a task stands alone", () => {
  expect(shown({ kind: "session", id: "loose" })).toEqual([undefined, undefined, "loose", "loose"]);
});

test("stepping wraps round, and starts from an end", () => {
  const items = [{ id: "a" }, { id: "b" }, { id: "c" }];
  expect(stepFrom(items, "c", 1).id).toBe("a");
  expect(stepFrom(items, "a", -1).id).toBe("c");
  expect(stepFrom(items, undefined, 1).id).toBe("a");
  expect(stepFrom(items, undefined, -1).id).toBe("c");
  expect(stepFrom([], undefined, 1)).toBeUndefined();
});
