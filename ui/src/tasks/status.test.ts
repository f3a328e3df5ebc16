import { expect, test } from "vitest";
import { taskStatus } from "./status";

const live = (state, more = {}) => ({
  task: "t",
  agent: null,
  status: "running",
  activity: { state, degraded: [], needs_user_since: null, snoozed_until: null, ...more },
});
const running = live("unknown");
const exited = (exit_code) => ({
  task: "t",
  status: "exited",
  outcome: { exit_code, signal: null },
});

test.each([
  ["open", [exited(0), running], "Running"],
  ["open", [running, exited(2)], "Exit 2"],
  ["open", [{ ...running, task: "other" }], "Empty"],
  ["open", [running, live("idle")], "Idle"],
  ["open", [exited(2), live("working"), live("needs_approval")], "Needs approval"],
  ["open", [live("done"), live("working")], "Working"],
  ["open", [live("working"), live("done", { needs_user_since: 1 })], "Done"],
  ["closing", [running], "Closing"],
])("a task that is %s with %j says %s", (state, sessions, word) => {
  expect(taskStatus({ id: "t", state }, sessions).word).toBe(word);
});

test("a degraded session does not hide behind a more urgent one", () => {
  const sessions = [live("working"), live("idle", { degraded: ["No hooks."] })];
  expect(taskStatus({ id: "t", state: "open" }, sessions).degraded).toBe(true);
});

test.each([
  [{ state: "missing" }, "Missing"],
  [{ state: "missing", in_place: true }, "No repository"],
  [{ damage: "repository_missing" }, "No repository"],
  [{ damage: "unlinked" }, "Unlinked"],
  [{ state: "closing", damage: "unlinked" }, "Closing"],
  [{ setup: { state: "running", agent_waits: true } }, "Setting up"],
  [{ setup: { state: "failed", agent_waits: true } }, "Setup failed"],
  [{ setup: { state: "failed", agent_waits: false } }, "Running"],
  [{ landing: { state: "checking" } }, "Landing"],
  [{ landing: { state: "landed" } }, "Running"],
])("a task with %j says %s", (facts, word) => {
  expect(taskStatus({ id: "t", state: "open", ...facts }, [running]).word).toBe(word);
});

test("a landing does not hide an agent that needs the user", () => {
  const task = { id: "t", state: "open", landing: { state: "checking" } };
  const asking = live("needs_approval", { needs_user_since: 1 });
  expect(taskStatus(task, [asking]).word).toBe("Needs approval");
});
