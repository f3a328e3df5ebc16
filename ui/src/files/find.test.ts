import { expect, test } from "vitest";
import { parseWanted, pathFinder } from "./find";

const find = (paths, query) => pathFinder(paths)(parseWanted(query).words);

test.each([
  ["Auth.ts", { words: ["auth.ts"] }],
  ["./src/auth.ts:12", { words: ["src/auth.ts"], line: 12 }],
  ["auth.ts:12:5:", { words: ["auth.ts"], line: 12, column: 5 }],
  ["auth.ts:", { words: ["auth.ts"] }],
  [":7", { words: [], line: 7 }],
  ["a:b c", { words: ["a:b", "c"] }],
])("reads %j", (query, wanted) => {
  expect(parseWanted(query)).toEqual(wanted);
});

test("the name counts for more than the folder, and a whole word than its letters", () => {
  const best = ["lib/deep/Auth.ts", "authors.md", "oauth.ts", "auth/index.ts", "a_u_t_h.ts"];
  expect(find([...best.toReversed(), "other.ts"], "auth")).toEqual(best);
});

test("words match in any order", () => {
  expect(find(["api/index.ts", "ui/index.ts"], "index ui")).toEqual(["ui/index.ts"]);
});

test("the best of 100,000 paths is found, though it comes last", () => {
  const paths = Array.from({ length: 100_000 }, (_, n) => `packages/p${n % 300}/src/module${n}.ts`);
  const found = find([...paths, "mod.ts"], "mod");
  expect(found[0]).toBe("mod.ts");
  expect(found).toHaveLength(50);
});
