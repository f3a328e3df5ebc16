import { expect, test } from "vitest";
import { entriesOf } from "./entries";
import { warningsOf } from "./standing";

const files = (...paths) => paths.map((path) => ({ path }));

test("a file is listed under each state that it is in, and a conflict only as that", () => {
  const diffs = { staged: files("a", "x"), unstaged: files("a", "x"), base: files("a", "b", "x") };
  expect(
    entriesOf(["x"], diffs)
      .map(({ id }) => id)
      .join(", "),
  ).toBe("conflicted, conflicted x, staged, staged a, unstaged, unstaged a, base, base b");
});

test("a HEAD that a rebase detached is not called detached", () => {
  const git = { branch: null, head: "abcdef012", operation: null, conflicted: [] };
  const causes = (change) => warningsOf({ ...git, ...change }).map(([cause]) => cause);
  expect(causes({ branch: "main" })).toEqual([]);
  expect(causes({})).toEqual([expect.stringContaining("detached at `abcdef0`")]);
  expect(causes({ operation: "rebase", conflicted: ["a"] })).toEqual([
    "A rebase is in progress, with a conflict in 1 file.",
  ]);
});
