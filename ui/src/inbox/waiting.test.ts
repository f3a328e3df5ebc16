import { expect, test } from "vitest";
import { nextInLine, nextRows, waitingOf } from "./waiting";

const session = (id, since, more = {}) => ({
  id,
  position: id.charCodeAt(0),
  activity: { needs_user_since: since, snoozed_until: null, ...more },
});
const [a, b, c] = [session("a", 1), session("b", 2), session("c", 2)];

test("the longest wait is first, and the snoozed are left out", () => {
  const others = [session("d", null), session("e", 0, { snoozed_until: 9 })];
  expect(waitingOf([c, ...others, b, a])).toEqual([a, b, c]);
});

test("a jump goes to the longest wait, wherever the user had gone since the last", () => {
  expect(nextInLine([a, b, c], "elsewhere", b)).toBe(a);
  expect(nextInLine([a, b, c], "b", undefined)).toBe(a);
  expect(nextInLine([a, b, c], "a", undefined)).toBe(b);
});

test("jumping again goes on down the line, also from one that has left it, and wraps", () => {
  expect(nextInLine([a, b, c], "b", b)).toBe(c);
  expect(nextInLine([a, c], "b", b)).toBe(c);
  expect(nextInLine([a, b, c], "c", c)).toBe(a);
  expect(nextInLine([a], "a", a)).toBe(a);
  expect(nextInLine([], "a", a)).toBeUndefined();
});

test("held rows keep their places, and a newcomer takes nobody's", () => {
  expect(nextRows(["a", "b"], ["new", "b"], true)).toEqual(["a", "b", "new"]);
  expect(nextRows(["a", "b", "new"], ["new", "b"], false)).toEqual(["new", "b"]);
});

test("rows that do not change are the same array", () => {
  const rows = ["a", "b"];
  expect(nextRows(rows, ["b"], true)).toBe(rows);
  expect(nextRows(rows, ["a", "b"], false)).toBe(rows);
});
