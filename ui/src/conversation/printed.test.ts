import { expect, test } from "vitest";
import { asPrinted, withoutErrorJson, withoutResultJson } from "./printed";

test.each([
  ["\x1b[1;31mfailed\x1b[0m [0m", "failed [0m"],
  ["\x1b[?25l\x1b]0;title\x07\x1b(Bplain", "plain"],
  ["10%\r100%\r\nnext\r\n", "100%\nnext\n"],
])("%j is printed as %j", (text, shown) => {
  expect(asPrinted(text)).toBe(shown);
});

const content = [{ type: "text", text: "Started" }];

test.each([
  [{ content }, "Started"],
  [{ result: { content }, error: null }, "Started"],
  [{ result: null, error: { message: "No such child" } }, "No such child"],
  [{ content: [...content, { type: "image" }] }, undefined],
  [{ content: [] }, undefined],
  [null, undefined],
])("the result %j is shown as %s", (result, shown) => {
  const json = JSON.stringify(result);
  expect(withoutResultJson(json)).toBe(shown ?? json);
});

test("only an error that stands alone loses its JSON", () => {
  const json = '{"type":"error","error":{"message":"Too long"}}';
  expect(withoutErrorJson(`${json}\n\n`)).toBe("Too long");
  expect(withoutErrorJson(`It gave ${json}`)).toBe(`It gave ${json}`);
});
