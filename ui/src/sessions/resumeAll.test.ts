import { beforeEach, expect, test, vi } from "vitest";
import { queryClient } from "../api/queries";
import { useLink } from "../link/store";
import { showFailure } from "../toasts/show";
import { replaceSession } from "./actions";
import { cutOff, resumeAll } from "./resumeAll";

vi.mock("../toasts/show");
vi.mock("./actions", () => ({
  canResume: ({ activity }) => activity.conversation !== null,
  replaceSession: vi.fn(),
}));

const session = (id, more = {}) => ({
  id,
  name: id,
  status: "interrupted",
  activity: { state: "exited", conversation: "c" },
  ...more,
});

function becomes(id, state) {
  const changed = session(id, { status: "running", activity: { state } });
  queryClient.setQueryData(["sessions"], (all) =>
    all.map((one) => (one.id === id ? changed : one)),
  );
  return changed;
}

const tried = () => replaceSession.mock.calls.map(([{ id }]) => id);

beforeEach(() => {
  vi.resetAllMocks();
  useLink.setState({ state: "connected" });
  for (const list of ["projects", "tasks"]) queryClient.setQueryData([list], []);
  queryClient.setQueryData(["sessions"], [session("a"), session("b"), session("c")]);
});

test("an agent that the user quit is not resumed with the rest", () => {
  const ended = [
    session("quit", { status: "exited" }),
    session("shut", { status: "exited", stopped: true }),
  ];
  expect(cutOff([...ended, session("lost")]).map(({ id }) => id)).toEqual(["shut", "lost"]);
});

test("each waits for the one before to start, and a failure stops none", async () => {
  replaceSession.mockImplementation(async ({ id }) => {
    if (id === "b") throw new Error("no such conversation");
    return becomes(id, "starting");
  });
  const resuming = resumeAll();
  await new Promise(setImmediate);
  expect(tried()).toEqual(["a"]);
  becomes("a", "idle");
  await resuming;
  expect(tried()).toEqual(["a", "b", "c"]);
  expect(showFailure.mock.calls[0][1].message).toBe(
    "Resumed 2 of 3 agents.\nb: no such conversation",
  );
});

test("it halts when the core goes", async () => {
  replaceSession.mockImplementation(async () => useLink.setState({ state: "connecting" }));
  await resumeAll();
  expect(tried()).toEqual(["a"]);
});
