import { expect, test } from "vitest";
import { gistOf } from "./gist";

test("a message is its last lines, without blank ones or the loudest signs of Markdown", () => {
  expect(gistOf({ type: "message", text: "# Done\n\n**All**\n```ts\na\n```\n" })).toBe(
    "Done\nAll\na",
  );
  expect(gistOf({ type: "message", text: `${"a".repeat(9000)} end` })).toMatch(/^a{1496} end$/);
});

test("only a turn that went wrong says how it ended", () => {
  expect(gistOf({ type: "end", end: { outcome: "completed" } })).toBe("");
  expect(gistOf({ type: "end", end: { outcome: "failed" } })).toBe("Failed");
});
