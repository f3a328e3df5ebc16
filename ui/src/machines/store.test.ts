import { expect, test } from "vitest";
import { onMachineBack, steadied, useMachines } from "./store";

const box = (state) => [{ name: "box", command: [], state }];

test("an unreachable machine stays so through each try, until one ends otherwise", () => {
  const trying = steadied(box("unreachable"), box("connecting"));
  expect(trying).toMatchObject([{ state: "unreachable", isRetrying: true }]);
  expect(steadied(trying, box("connecting"))).toBe(trying);
  expect(steadied(trying, box("unreachable"))).toEqual(box("unreachable"));
  expect(steadied(trying, box("asking"))).toEqual(box("asking"));
  expect(steadied([], box("connecting"))).toEqual(box("connecting"));
});

test("each return of a machine is told once", () => {
  const back = [];
  const stop = onMachineBack((name) => back.push(name));
  for (const state of ["connecting", "connected", "connected", "unreachable", "connected"]) {
    useMachines.setState(box(state), true);
  }
  stop();
  expect(back).toEqual(["box", "box"]);
});
