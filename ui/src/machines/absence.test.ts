import { expect, test } from "vitest";
import { isInTurn } from "../activity/states";
import { allTabs } from "../grid/slots";
import { waitingOf } from "../inbox/waiting";
import { takesPrompts } from "../prompts/queue";
import { seatOf } from "../sessions/tabs";
import { taskStatus } from "../tasks/status";
import { withAbsence, withoutActivity } from "./absence";

const asking = { state: "needs_approval", needs_user_since: 1, snoozed_until: null, degraded: [] };
const session = (id, machine) => ({
  id,
  machine,
  task: null,
  agent: "claude",
  position: 1,
  status: "running",
  activity: asking,
});
const sessions = [session("here"), session("there", "box")];
const box = (state) => [{ name: "box", state }];

test("nothing is touched while every machine is connected", () => {
  expect(withAbsence(sessions, box("connected"), withoutActivity)).toBe(sessions);
});

test.each([
  ["unreachable", "Unreachable"],
  ["connecting", "Connecting"],
  ["asking", "Offline"],
  ["refused", "Offline"],
])("what is on a machine that is %s is neither at work nor waiting", (state, word) => {
  const [here, there] = withAbsence(sessions, box(state), withoutActivity);
  expect(here).toBe(sessions[0]);
  expect(waitingOf([here, there])).toEqual([here]);
  expect([isInTurn(there.activity), takesPrompts(there)]).toEqual([false, false]);
  const [task] = withAbsence([{ id: "t", state: "open", machine: "box" }], box(state));
  expect(taskStatus(task, [{ ...there, task: "t" }])).toEqual({ tone: "away", word });
});

test("sessions of two machines that have the same position share no draft or tile", () => {
  expect(seatOf(sessions[0])).not.toBe(seatOf(sessions[1]));
  const tabs = (some) => [...allTabs({ projects: [], tasks: [], sessions: some }).keys()];
  expect(tabs(sessions.slice(1))).toEqual(tabs(sessions).slice(1));
});
