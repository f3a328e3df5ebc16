import { expect, test } from "vitest";
import { appended, recall } from "./recall";

test.each([
  ["", 1, "newest"],
  ["newest", 1, "oldest"],
  ["oldest", 1, undefined],
  ["oldest", -1, "newest"],
  ["newest", -1, ""],
  ["", -1, undefined],
  ["newest, changed", 1, undefined],
])("from %j, a step of %d gives %j", (text, step, recalled) => {
  expect(recall(["newest", "oldest"], text, step)).toBe(recalled);
});

test("an earlier prompt never replaces a draft", () => {
  expect(appended("draft\n", "earlier")).toBe("draft\n\nearlier");
  expect(appended(" ", "earlier")).toBe("earlier");
});
