import { expect, test } from "vitest";
import { toContent } from "./content";
import { remarksOn } from "./remarks";
import { across, lineRows } from "./rows";

const numbered = (count) => Array.from({ length: count }, (_, at) => `line ${at}\n`).join("");
const hunk = (old_start, old_count, new_start, new_count) => ({
  old_start,
  old_count,
  new_start,
  new_count,
});
const text = (old, now, hunks) => toContent({ kind: "text", old, new: now, hunks });
const comment = (side, line) => ({ id: `${side} ${line}`, side, line, last_line: line, text: "" });

/** Line 10 has become two lines. */
const EDITED = text(numbered(40), numbered(41), [hunk(10, 1, 10, 2)]);

function keys(lines, showing = {}) {
  const rows = lineRows(lines, { split: false, revealed: [], notes: [], ...showing });
  return rows.map((row) => (row.kind === "gap" ? `(${row.count})` : row.key)).join(" ");
}

test("a hunk has three lines of context, and the rest is hidden", () => {
  expect(keys(EDITED)).toBe("(7) 7:7 8:8 9:9 10: :10 :11 11:12 12:13 13:14 (26)");
  expect(keys(EDITED, { split: true })).toBe("(7) 7:7 8:8 9:9 10:10 :11 11:12 12:13 13:14 (26)");
});

test("files that were added, emptied or only renamed", () => {
  expect(keys(text(null, "a\nb", [hunk(0, 0, 0, 2)]))).toBe(":0 :1");
  expect(keys(text("a\n", "", [hunk(0, 1, 0, 0)]))).toBe("0:");
  expect(keys(text(numbered(9), numbered(9), []))).toBe("(9)");
  expect(keys(text(null, "", []))).toBe("");
});

test("a change at either end of a file has context on its other side", () => {
  const lines = text(numbered(20), numbered(22), [hunk(0, 0, 0, 1), hunk(20, 0, 21, 1)]);
  expect(keys(lines)).toBe(":0 0:1 1:2 2:3 (14) 17:18 18:19 19:20 :21");
});

test("revealed lines are shown, and no gap hides fewer lines than it is worth", () => {
  expect(keys(EDITED, { revealed: [[2, 7]] })).toMatch(/^0:0 1:1 2:2 /);
  expect(keys(EDITED, { revealed: [[14, 16]] })).toMatch(/ 15:16 \(24\)$/);
});

test("a comment shows its line, wherever that is, and one past the end goes last", () => {
  expect(
    keys(EDITED, { notes: [comment("new", 26), comment("old", 11), comment("new", 99)] }),
  ).toBe(
    "(7) 7:7 8:8 9:9 10: note old 11 :10 :11 11:12 12:13 13:14 " +
      "(9) 23:24 24:25 note new 26 25:26 (12) 38:39 39:40 note new 99",
  );
});

test("a line is found on the other side", () => {
  expect([9, 10, 11].map((line) => across(EDITED.hunks, "old", line))).toEqual([9, 10, 12]);
  expect([11, 12].map((line) => across(EDITED.hunks, "new", line))).toEqual([10, 11]);
});

test("a change of line endings or encoding is named, and a file that always had CRLF is not", () => {
  const file = { old: { mode: "100644" }, new: { mode: "100644" }, old_path: null };
  const remarks = (old, now) => remarksOn(file, text(old, now, [hunk(0, 1, 0, 1)]));
  expect(remarks("a\n", "a\r\n")).toEqual(["Line endings changed from LF to CRLF."]);
  expect(remarks("a\r\nb\r\n", "a\nb\r\n")).toEqual(["Line endings changed from CRLF to mixed."]);
  expect(remarks("a\r\n", "b\r\nc")).toEqual([]);
  expect(remarks("café\n", "café\n")).toEqual([expect.stringContaining("encoding")]);
});
