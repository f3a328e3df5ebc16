import { expect, test } from "vitest";
import { summariseChecks } from "./pullRequest";

test.each([
  [[], "No checks"],
  [["passed", "pending", "failed"], "1 of 3 failed"],
  [["passed", "pending", "pending"], "2 of 3 pending"],
  [["skipped", "passed"], "1 of 2 passed"],
])("checks that are %j say %s", (states, word) => {
  expect(summariseChecks(states.map((state) => ({ state }))).word).toBe(word);
});
