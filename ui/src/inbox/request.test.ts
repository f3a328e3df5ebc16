import { expect, test } from "vitest";
import { isAimed, reveal, SETTLE_MS } from "./request";

test("what would hide a part of an action is spelt out", () => {
  expect(reveal("ls \u202e# x\r\x1b[2K\u200b")).toBe("ls \\u{202e}# x\\u{d}\\u{1b}[2K\\u{200b}");
  expect(reveal("é 日本\n\t<b>")).toBe("é 日本\n\t<b>");
});

test.each([
  [{ at: 1000 + SETTLE_MS, repeated: false }, true],
  [{ at: 1000 + SETTLE_MS - 1, repeated: false }, false],
  [{ at: 900, repeated: false }, false],
  [{ at: 9000, repeated: true }, false],
  [undefined, false],
])("%j is aimed at what appeared at 1000: %s", (press, aimed) => {
  expect(isAimed(press, 1000)).toBe(aimed);
});
