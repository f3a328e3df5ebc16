import { expect, test } from "vitest";
import { matchBranches } from "./branches";

test("the exact name leads, then prefixes, then the rest in their own order", () => {
  const branches = ["fix/main-menu", "maintenance", "dev", "Main", "origin/main"];
  expect(matchBranches(branches, "main")).toEqual([
    "Main",
    "maintenance",
    "fix/main-menu",
    "origin/main",
  ]);
  expect(matchBranches(branches, "")).toEqual(branches);
});
