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

function shown(selection, activeTabs = {}) {
  const { project, task, session, tabs } = findPlace({ selection, activeTabs }, facts);
  return [project?.id, task?.id, session?.id, tabs.map(({ id }) => id).join()];
}

test("a task shows its remembered tab, or else its first", () => {
  const task = { kind: "task", id: "t1", project: "p2" };
  expect(shown(task, { t1: "second" })).toEqual(["p2", "t1", "second", "first,second"]);
  expect(shown(task, { t1: "gone" })).toEqual(["p2", "t1", "first", "first,second"]);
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
