import { expect, test } from "vitest";
import { draftOf, readDraft } from "./prices";

test("a price survives its form, without the rates that it leaves out", () => {
  const rates = { input: 0, output: 15, cache_write: 3.125 };
  const draft = draftOf("gpt-4.1", { ...rates, cache_read: null, cache_write_1h: null });
  expect(readDraft(draft)).toEqual({ model: "gpt-4.1", rates });
});

test.each([
  [{ model: " ", input: "1", output: "2" }, "no model"],
  [{ model: "m", input: "1" }, "“Output” has no price"],
  [{ model: "m", input: "1", output: "2", cache_read: "cheap" }, "not an amount"],
])("%j is refused", (draft, message) => {
  expect(() => readDraft(draft)).toThrow(message);
});
