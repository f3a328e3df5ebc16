import { expect, test } from "vitest";
import { describeEnding, sessionStatus } from "./status";

const exited = (outcome) => ({
  status: "exited",
  outcome: { exit_code: null, signal: null, timed_out: false, ...outcome },
});

test.each([
  [exited({ exit_code: 0 }), "finished", "Exited", "Exited with code 0"],
  [exited({ exit_code: 3 }), "failed", "Exit 3", "Exited with code 3"],
  [exited({ signal: 9 }), "failed", "Killed", "Ended by signal 9 (SIGKILL)"],
  [exited({ signal: 31 }), "failed", "Killed", "Ended by signal 31"],
  [
    exited({ exit_code: 0, timed_out: true }),
    "failed",
    "Timed out",
    "Timed out. Exited with code 0",
  ],
  [
    { ...exited({ signal: 1 }), stopped: true },
    "interrupted",
    "Stopped",
    "Stopped by Berth. Ended by signal 1 (SIGHUP)",
  ],
  [exited({}), "interrupted", "Ended", "Ended with an unknown outcome"],
  [
    { status: "interrupted", outcome: null },
    "interrupted",
    "Interrupted",
    "Interrupted; its last moments of output may be missing",
  ],
])("%j is %s", (session, tone, word, ending) => {
  expect(sessionStatus(session)).toEqual({ tone, word });
  expect(describeEnding(session)).toBe(ending);
});

test.each([
  ["shell", "unknown", [], { tone: "running", word: "Running" }],
  [null, "unknown", [], { tone: "running", word: "Running" }],
  ["claude", "unknown", [], { tone: "unknown", word: "Unknown" }],
  [null, "has_question", [], { tone: "question", word: "Has a question" }],
  ["claude", "idle", ["No hooks."], { tone: "idle", word: "Idle", degraded: true }],
])("a running %s that is %s, with %j", (agent, state, degraded, status) => {
  expect(sessionStatus({ status: "running", agent, activity: { state, degraded } })).toEqual(
    status,
  );
});

test("a session that has ended is never working", () => {
  const session = { ...exited({ exit_code: 0 }), activity: { state: "working" } };
  expect(sessionStatus(session).word).toBe("Exited");
});
