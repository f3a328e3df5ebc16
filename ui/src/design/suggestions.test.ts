import { expect, test } from "vitest";
import { matchNames } from "./suggestions";

test("the exact name leads, then prefixes, then the rest in their own order", () => {
  const branches = ["fix/main-menu", "maintenance", "dev", "Main", "origin/main"];
  expect(matchNames(branches, "main")).toEqual([
    "Main",
    "maintenance",
    "fix/main-menu",
    "origin/main",
  ]);
  expect(matchNames(branches, "")).toEqual(branches);
});
