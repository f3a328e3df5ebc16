import { expect, test } from "vitest";
import { withTransitions } from "./transitions";

const old = { id: "old", task: "t", position: 1, created_at: 1 };
const replacement = { id: "new", task: "t", position: 1, created_at: 2 };
const neighbour = { id: "neighbour", task: "t", position: 2, created_at: 3 };

test.each([[[old]], [[]], [[old, replacement]], [[replacement]]])(
  "a restart shows one tab whatever the core lists midway: %j",
  (listed) => {
    const shown = withTransitions([neighbour, ...listed], [{ session: old, word: "Restarting" }]);
    expect(shown).toEqual([neighbour, old]);
  },
);

test("with nothing under way the list is the same object", () => {
  const sessions = [old];
  expect(withTransitions(sessions, [])).toBe(sessions);
});
