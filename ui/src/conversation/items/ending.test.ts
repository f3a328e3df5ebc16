import { expect, test } from "vitest";
import { repeatsMessage } from "./ending";

test.each([
  [{ type: "message", text: "Half an answer. API Error: 400\n" }, true],
  [{ type: "message", text: "Half an answer." }, false],
  [{ type: "thought", text: "API Error: 400" }, false],
])("after %j, the error is a repeat: %s", (body, repeats) => {
  const end = { number: 8, body: { type: "end", end: { message: "API Error: 400" } } };
  expect(repeatsMessage(end, [{ number: 7, body }, end])).toBe(repeats);
});
