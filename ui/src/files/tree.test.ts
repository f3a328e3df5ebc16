import { expect, test } from "vitest";
import { flatten, foldersInView } from "./tree";

const folder = (name) => ({ name, is_folder: true, is_ignored: false });
const file = (name) => ({ name, is_folder: false, is_ignored: false });

test("a folder inside a collapsed one is not read", () => {
  expect(foldersInView(["a", "a/b", "c/d"])).toEqual(["", "a", "a/b"]);
});

test("an open folder that has gone, or become a file, shows no entries", () => {
  const listings = new Map([
    ["", [folder("a"), folder("b"), file("c")]],
    ["a", [file("x\ny")]],
    ["c", [file("old")]],
    ["gone", [file("old")]],
  ]);
  expect(flatten(listings).map(({ id, depth, expanded }) => [id, depth, expanded])).toEqual([
    ["a", 0, true],
    ["a/x\ny", 1, false],
    ["b", 0, false],
    ["c", 0, false],
  ]);
});
