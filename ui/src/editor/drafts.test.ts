import { expect, test } from "vitest";
import { ageDrafts, clashes, draftsThatFit } from "./drafts";

const DAY = 24 * 60 * 60 * 1000;
const draft = { task: "t", path: "a", text: "mine", version: "v1" };

test.each([
  [{ kind: "text", version: "v1", text: "base" }, false],
  [{ kind: "text", version: "v2", text: "mine" }, false],
  [{ kind: "text", version: "v2", text: "theirs" }, true],
  [{ kind: "missing" }, true],
  [{ kind: "binary", size: 3 }, true],
])("with %j on disk, a clash is %j", (disk, expected) => {
  expect(clashes(draft, disk)).toBe(expected);
});

test("a draft outlasts its task for as long as that can be restored", () => {
  const orphans = ageDrafts([draft], () => false, 100 * DAY);
  expect(ageDrafts(orphans, () => false, 113 * DAY)).toEqual(orphans);
  expect(ageDrafts(orphans, () => false, 115 * DAY)).toEqual([]);
  expect(ageDrafts(orphans, () => true, 115 * DAY)).toStrictEqual([draft]);
});

test("a draft that is too large costs no other its place, and is measured in bytes", () => {
  const large = { ...draft, text: "語".repeat(300_000) };
  expect(draftsThatFit([large, draft])).toEqual([draft]);
});
