import { expect, test } from "vitest";
import { anchorAt, itemAt, layOut, topOf } from "./layout";

const tools = (...numbers) => numbers.map((number) => ({ number, body: { type: "tool" } }));
const measured = new Map([[11, 100]]);
const layout = layOut(tools(10, 11, 12), measured);

test.each([
  [-50, 10],
  [27, 10],
  [28, 11],
  [127, 11],
  [9000, 12],
])("at %i is the item %i", (y, item) => {
  expect(itemAt(layout, y)).toBe(item);
});

test("an item that is not held has no place", () => {
  expect([9, 10, 12, 13].map((item) => topOf(layout, item))).toEqual([
    undefined,
    0,
    128,
    undefined,
  ]);
});

test("an anchor finds its place again after earlier rows have come", () => {
  const { item, offset } = anchorAt(layout, 60);
  expect(topOf(layOut(tools(8, 9, 10, 11, 12), measured), item) - offset).toBe(60 + 2 * 28);
});
