import { expect, test } from "vitest";
import { indexAfter, shapeFor } from "./shape";

test.each([
  [1, 1, 1],
  [2, 2, 1],
  [4, 2, 2],
  [5, 3, 2],
  [25, 4, 3.15],
])("%i screens take %i columns, with %d rows in view", (count, columns, rows) => {
  expect(shapeFor(count, { width: 1650, height: 1000 })).toEqual({ columns, rows });
});

// x . x
// x x x
// x
test.each([
  ["ArrowRight", 0, 2],
  ["ArrowLeft", 0, 0],
  ["ArrowUp", 4, 4],
  ["ArrowDown", 2, 5],
  ["ArrowDown", 5, 6],
  ["ArrowDown", 6, 6],
  ["End", 0, 6],
  ["a", 0, -1],
])("%s from %i goes to %i", (key, from, to) => {
  expect(indexAfter(key, from, [true, false, true, true, true, true, true], 3)).toBe(to);
});
