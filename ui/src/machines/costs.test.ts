import { expect, test } from "vitest";
import { pressingOn, wholeDay } from "../budgets/standing";
import { costText } from "../usage/money";
import { partsOf } from "./costs";

const usage = (calls, cost_usd) => ({ calls, cost_usd, unpriced_calls: 0 });
const part = (machine, cost) => ({ machine, usage: usage(1, cost), is_current: true });
const shown = (report) => partsOf(report).map(({ name, usage }) => `${name} ${costText(usage)}`);

test("this machine's part is what the others leave, without their rounding", () => {
  const machines = [part("a", 0.1), part("b", 0.2)];
  expect(shown({ totals: usage(3, 1.3), machines })[0]).toBe("This machine $1.00");
  expect(shown({ totals: usage(2, 0.1 + 0.2), machines })).toEqual([
    "This machine $0.00",
    "a $0.10",
    "b $0.20",
  ]);
  expect(shown({ totals: usage(2, 1) })).toEqual([]);
});

test("days add up across machines, and each one's limit holds back only its own", () => {
  const day = { scope: "day", id: null, unpriced_calls: 0, limit_usd: 5 };
  const here = { ...day, spent_usd: 1, state: "within" };
  const there = { ...day, spent_usd: 5, state: "spent", machine: "box" };
  expect(wholeDay([here])).toBe(here);
  expect(wholeDay([here, there])).toMatchObject({ spent_usd: 6, limit_usd: null });
  expect(pressingOn([here, there])).toEqual([]);
  expect(pressingOn([here, there], undefined, [], "box")).toEqual([there]);
});
