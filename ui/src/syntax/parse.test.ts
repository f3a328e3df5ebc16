import { expect, test } from "vitest";
import { isWorthHighlighting } from "./highlight";
import { parseSpans } from "./parse";
import { spansWithin } from "./spans";

async function tokens(path, text, from = 0, to = text.length) {
  const part = text.slice(from, to);
  const found = spansWithin(await parseSpans(path, text), from, to);
  return found.map((span) => `${span.name} ${part.slice(span.from, span.to)}`);
}

test("a line inside a comment is a comment, though nothing on it says so", async () => {
  const text = "/* one\nconst two\n*/ const a = 'b';";
  expect(await tokens("src/a.ts", text, 7, 16)).toEqual(["syntax-comment const two"]);
  expect(await tokens("src/a.ts", text, 20)).toEqual(["syntax-keyword const", "syntax-string 'b'"]);
});

test("a grammar is found by the file's own name, or there is none", async () => {
  expect(await tokens("a.py/Dockerfile", "FROM x")).toEqual(["syntax-keyword FROM"]);
  expect(await tokens("a.ts/notes", "const a")).toEqual([]);
});

test("huge and minified files are left plain", () => {
  expect(isWorthHighlighting("x".repeat(4000), 100)).toBe(true);
  expect(isWorthHighlighting("x".repeat(4000), 2)).toBe(false);
  expect(isWorthHighlighting("x".repeat(2_000_000), 100_000)).toBe(false);
});
