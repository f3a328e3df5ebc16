import { expect, test } from "vitest";
import { taskStatus } from "./status";

const running = { task: "t", status: "running", outcome: null };
const exited = (exit_code) => ({
  task: "t",
  status: "exited",
  outcome: { exit_code, signal: null },
});

test.each([
  ["open", [exited(0), running], "Running"],
  ["open", [running, exited(2)], "Exit 2"],
  ["open", [{ ...running, task: "other" }], "Empty"],
  ["closing", [running], "Closing"],
])("a task that is %s with %j says %s", (state, sessions, word) => {
  expect(taskStatus({ id: "t", state }, sessions).word).toBe(word);
});
