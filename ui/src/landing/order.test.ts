import { expect, test } from "vitest";
import { moved, obstaclesOf } from "./order";

test.each([
  ["b", -1, "bac"],
  ["b", 1, "acb"],
  ["a", -1, "abc"],
  ["c", 1, "abc"],
  ["x", 1, "abc"],
])("moving %s by %i gives %s", (id, step, order) => {
  expect(moved(["a", "b", "c"], id, step).join("")).toBe(order);
});

test("only the base and the tasks that land earlier are in the way", () => {
  const task = { clashes: [{ task: "early" }, { task: "late" }, { task: null }] };
  const before = [
    { id: "early", name: "Early" },
    { id: "apart", name: "Apart" },
  ];
  expect(obstaclesOf(task, before)).toEqual(["its base", "“Early”"]);
});
