import { expect, test } from "vitest";
import { shownNotes } from "./wording";

test("notes keep their lines, hide nothing and are bounded", () => {
  expect(shownNotes(" one\r\ntwo\u202e\n")).toBe("one\ntwo\\u{202e}");
  expect(shownNotes("x".repeat(1e6))).toHaveLength(20_001);
  expect(shownNotes(null)).toBe("");
});
