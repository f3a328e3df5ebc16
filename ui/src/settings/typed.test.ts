import { expect, test } from "vitest";
import { fromText, toText } from "./typed";

test.each([
  ["number", " 14.5 ", 14.5],
  ["number", "", null],
  ["dollars", "$5,50", 5.5],
  ["dollars", "", null],
  ["text", "", ""],
  ["optional", " ", null],
  ["words", "code  -g {file}:{line}", ["code", "-g", "{file}:{line}"]],
  [
    "words",
    String.raw`"C:\Program Files\e.exe" --at='a b'`,
    [String.raw`C:\Program Files\e.exe`, "--at=a b"],
  ],
])("as %s, %j is %j", (kind, text, value) => {
  expect(fromText(kind, text)).toEqual(value);
});

test("any list survives being shown and read back", () => {
  const words = ["plain", "two words", "", "it's", 'say "hi"', `both ' and "`, "$1"];
  expect(fromText("words", toText(words))).toEqual(words);
});

test.each([
  ["number", "big", "is not a number"],
  ["number", "Infinity", "is not a number"],
  ["words", 'vim "+{line}', "is not closed"],
])("as %s, %j is refused", (kind, text, message) => {
  expect(() => fromText(kind, text)).toThrow(message);
});
