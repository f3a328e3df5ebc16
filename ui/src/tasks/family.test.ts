import { expect, test } from "vitest";
import { ancestorsOf, hasOrphans, inTreeOrder, openDescendants, withoutCollapsed } from "./family";

const task = (id, parent, state = "open") => ({
  id,
  state,
  parent: parent === undefined ? null : { task: parent },
});
const outline = (tasks) => inTreeOrder(tasks).map(({ task, depth }) => "-".repeat(depth) + task.id);

test("each task is followed by its descendants, oldest first", () => {
  const tasks = [task("a"), task("b"), task("c", "a"), task("d", "a"), task("e", "c")];
  expect(outline(tasks)).toEqual(["a", "-c", "--e", "-d", "b"]);
  expect(inTreeOrder(tasks).map(({ hasChildren }) => hasChildren)).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test("a task whose parent is closed, or is no task, stands at the top", () => {
  expect(outline([task("a", "gone"), task("b", null)])).toEqual(["a", "b"]);
  expect(hasOrphans([task("a", "gone")])).toBe(true);
  expect(hasOrphans([task("b", null), task("c", "b")])).toBe(false);
});

test("open descendants are found through a closed one", () => {
  const tasks = [task("a"), task("b", "a", "closed"), task("c", "b"), task("d")];
  expect(openDescendants(tasks[0], tasks).map(({ id }) => id)).toEqual(["c"]);
});

test("ancestors are named nearest first, up to one that is not known", () => {
  const tasks = [task("b", "a"), task("c", "b")];
  expect(ancestorsOf(tasks[1], tasks)).toEqual(["b", "a"]);
});

test("a collapsed task hides its descendants, but not the selected one", () => {
  const tree = inTreeOrder([task("a"), task("b", "a"), task("c", "b"), task("d", "a"), task("e")]);
  const shown = (...rest) =>
    withoutCollapsed(tree, ...rest)
      .map((each) => each.task.id)
      .join("");
  expect(shown(["a"])).toBe("ae");
  expect(shown(["b"])).toBe("abde");
  expect(shown(["a"], "c")).toBe("abce");
});
