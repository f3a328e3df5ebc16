import { expect, test } from "vitest";
import { Turns } from "./turns";

test("input keeps its order, whichever wait ends first", () => {
  const turns = new Turns();
  const log: string[] = [];
  const type = (key: string) => turns.take(() => log.push(key));
  const modesKnown = turns.reserve();
  type("a");
  const clipboardRead = turns.reserve();
  type("Enter");
  clipboardRead(() => type("pasted"));
  expect(log).toEqual([]);
  modesKnown();
  type("b");
  expect(log).toEqual(["a", "pasted", "Enter", "b"]);
});

test("a wait that never ends loses no input and holds a bounded amount", () => {
  const turns = new Turns();
  let delivered = 0;
  turns.reserve();
  for (let key = 0; key < 5000; key += 1) turns.take(() => (delivered += 1));
  expect(delivered).toBe(5000);
});
