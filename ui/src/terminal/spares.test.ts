import { expect, test, vi } from "vitest";
import { leaseXterm } from "./spares";

const { counts } = vi.hoisted(() => ({ counts: { made: 0, disposed: 0 } }));

vi.mock("./xterm", () => ({
  createXterm: (_purpose, parentNode, lifetime) => {
    counts.made += 1;
    lifetime.defer(() => (counts.disposed += 1));
    return { element: { parentNode, querySelectorAll: () => [] }, options: {}, reset: () => {} };
  },
}));

test("an xterm is handed from pane to pane, but not for ever", () => {
  vi.useFakeTimers();
  vi.stubGlobal("document", { head: { append: () => {} } });
  const parent = {};
  for (let pane = 0; pane < 120; pane += 1) leaseXterm("pane", parent).giveBack(true);
  vi.runAllTimers();
  expect(counts).toEqual({ made: 3, disposed: 3 });
});
