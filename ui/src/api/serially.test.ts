import { expect, test, vi } from "vitest";
import { serially } from "./serially";

test("triggers during a run cause one more run, after it", async () => {
  const finishers = [];
  const trigger = serially(() => new Promise((resolve) => finishers.push(resolve)));
  trigger();
  trigger();
  trigger();
  expect(finishers).toHaveLength(1);

  finishers[0]();
  await vi.waitFor(() => expect(finishers).toHaveLength(2));
  finishers[1]();
  await new Promise((resolve) => setTimeout(resolve));
  expect(finishers).toHaveLength(2);
});
