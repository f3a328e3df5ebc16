import { expect, test } from "vitest";
import { asOneError, tryEach } from "./each";

test("a failure stops none of the others, and each is named", async () => {
  const tried = [];
  const failures = await tryEach(["a", "b", "c"], async (target) => {
    tried.push(target);
    if (target !== "b") throw { kind: "launch", message: `no ${target}`, remedy: "install it" };
  });
  expect(tried).toEqual(["a", "b", "c"]);
  expect(asOneError("1 of 3 started.", failures, (name) => name.toUpperCase())).toMatchObject({
    message: "1 of 3 started.\nA: no a\nC: no c",
    remedy: "install it",
  });
});
