import { expect, test } from "vitest";
import { sentence } from "./wording";

test.each([
  ["there is no such task", "There is no such task."],
  ["run `git init`", "Run `git init`."],
  ["Already a sentence.", "Already a sentence."],
  ["config.toml is broken", "config.toml is broken."],
  ["no folder at /tmp/shop", "No folder at /tmp/shop"],
])("%s", (text, expected) => {
  expect(sentence(text)).toBe(expected);
});
