import { expect, test, vi } from "vitest";
import { resumable } from "./resumeAll";

vi.mock("./actions", () => ({ canResume: ({ activity }) => activity.conversation !== null }));

const session = (id, more = {}) => ({
  id,
  task: id,
  status: "interrupted",
  stopped: false,
  created_at: 10,
  activity: { conversation: "c" },
  ...more,
});

const STOPPED = { status: "exited", stopped: true };

const ids = (sessions) => sessions.map(({ id }) => id);

test("an agent that the user quit, or that a limit stopped, is not resumed with the rest", () => {
  const sessions = [
    session("quit", { status: "exited" }),
    session("shut", STOPPED),
    session("lost"),
    session("greedy", STOPPED),
    session("reformed", STOPPED),
  ];
  const incidents = [
    { kind: "task_stopped", task: "greedy", at: 20 },
    { kind: "task_stopped", task: "reformed", at: 5 },
  ];
  expect(ids(resumable(sessions, [], incidents).offered)).toEqual(["shut", "lost", "reformed"]);
});

test("those in the queue are not offered again, and keep its order", () => {
  const launches = ["c", "a task", "b", "a"].map((subject) => ({
    subject,
    is_halted: subject === "b",
  }));
  const sessions = ["a", "b", "c", "d"].map((id) => session(id));
  const { offered, waiting, halted } = resumable(sessions, launches, []);
  expect([offered, waiting, halted].map(ids)).toEqual([["d"], ["c", "a"], ["b"]]);
});
