import { expect, test } from "vitest";
import { disarm, quotePaths } from "./pasteText";

test("of the control characters, only tabs and line breaks are pasted", () => {
  expect(disarm("a\tb\r\n\x00\x1b\x7f\x9bé")).toBe("a\tb\r\n␀␛\ufffd\ufffdé");
});

test.each([
  ["/tmp/a-1.png", "/tmp/a-1.png"],
  ["/a b/$(c)*", "'/a b/$(c)*'"],
  ["/it's", String.raw`'/it'\''s'`],
  [String.raw`/a\b`, String.raw`'/a'\\'b'`],
])("%s is one word for sh and fish", (path, word) => {
  expect(quotePaths([path], false)).toBe(`${word} `);
});

test.each([
  [String.raw`C:\src\a.png`, String.raw`C:\src\a.png`],
  [String.raw`C:\My Files\a&b`, String.raw`"C:\My Files\a&b"`],
  [String.raw`C:\it's $(a)`, String.raw`'C:\it''s $(a)'`],
])("%s is one word on Windows", (path, word) => {
  expect(quotePaths([path], true)).toBe(`${word} `);
});
