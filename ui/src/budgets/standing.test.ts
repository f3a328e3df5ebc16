import { expect, test } from "vitest";
import { ownLimitText, pressingOn, summarise, usedText } from "./standing";

const budget = (scope, id, state, rest = {}) => ({
  scope,
  id,
  state,
  name: id,
  spent_usd: 4,
  unpriced_calls: 0,
  limit_usd: 5,
  is_own_limit: true,
  ...rest,
});

test("the status bar counts only the budgets in the worst state", () => {
  const states = (...all) => summarise(all.map((state) => budget("task", "a", state)));
  expect(states("within")).toBeUndefined();
  expect(states("warning", "within", "warning").text).toBe("2 budgets nearly spent");
  expect(states("warning", "spent", "warning")).toEqual({ state: "spent", text: "Budget spent" });
});

test("a task is held by its own budget, its project's and the day's, the spent ones first", () => {
  const budgets = [
    budget("day", null, "warning"),
    budget("project", "shop", "spent"),
    budget("project", "blog", "spent"),
    budget("task", "login", "warning"),
    budget("task", "cart", "within"),
    budget("task", "other", "spent"),
  ];
  const ids = (task) => pressingOn(budgets, task).map(({ id }) => id);
  expect(ids({ id: "login", project: "shop" })).toEqual(["shop", "login", null]);
  expect(ids({ id: "cart", project: "shop" })).toEqual(["shop", null]);
  expect(ids(undefined)).toEqual([null]);
});

test("a child is held by its ancestors' budgets too", () => {
  const budgets = [
    budget("task", "child", "warning"),
    budget("task", "lead", "spent"),
    budget("task", "sibling", "spent"),
  ];
  const pressing = pressingOn(budgets, { id: "child", project: "shop" }, ["parent", "lead"]);
  expect(pressing.map(({ id }) => id)).toEqual(["lead", "child"]);
});

test("a default limit is not shown as the task's own", () => {
  expect(ownLimitText(budget("task", "a", "within", { limit_usd: 5.5 }))).toBe("$5.50");
  expect(ownLimitText(budget("task", "a", "within", { is_own_limit: false }))).toBe("");
});

test("only unpriced calls are not nothing spent", () => {
  const unpriced = budget("day", null, "within", { spent_usd: 0, unpriced_calls: 2 });
  expect(usedText({ ...unpriced, limit_usd: null })).toBe("Unpriced");
  expect(usedText({ ...unpriced, spent_usd: 1 })).toBe("$1.00+ of $5.00");
});
