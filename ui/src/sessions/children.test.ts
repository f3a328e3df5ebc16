import { expect, test } from "vitest";
import { childrenAtWork } from "./children";

const task = (id, session, parent, state = "open") => ({
  id,
  state,
  parent: { session, task: parent },
});
const agent = (of, state) => ({
  task: of,
  status: "running",
  activity: { state, continues_at: null },
});

test("a child is at work if it waits to start, or it or a descendant is in a turn", () => {
  const tasks = [
    task("busy", "lead", "top"),
    task("done", "lead", "top"),
    task("queued", "lead", "top", "queued"),
    task("resting", "lead", "top"),
    task("below", "its agent", "resting"),
    task("another's", "second", "top"),
  ];
  const sessions = [
    agent("busy", "needs_approval"),
    agent("done", "done"),
    agent("resting", "done"),
    agent("below", "working"),
    agent("another's", "working"),
  ];
  const ids = childrenAtWork({ id: "lead" }, tasks, sessions).map(({ id }) => id);
  expect(ids).toEqual(["busy", "queued", "resting"]);
});
