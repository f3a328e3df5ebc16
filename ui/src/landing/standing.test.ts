import { expect, test } from "vitest";
import { nameSome, standingOf, warningsOf } from "./standing";

const CLEAN = { branch: "fix", staged: 0, unstaged: 0, conflicted: [], locked_since: null };
const base = (ahead, behind = 0) => ({ name: "main", ahead, behind });
const landing = (state, more) => ({ state, into: "main", conflicts: [], created_at: 5, ...more });
const agent = (activity) => ({ id: "a", agent: "claude", status: "running", activity });

const given = ({ task, git, sessions = [agent({})] }) => ({
  task: { landing: null, changes: { files: 1 }, clashes: [], ...task },
  status: { error: null, git: { ...CLEAN, base: base(1, 1), ...git } },
  sessions,
});
const NO_CHANGES = { changes: { files: 0 } };

test.each([
  ["Ready to land on main", "land", {}],
  ["Nothing to land yet", undefined, { task: NO_CHANGES, git: { base: base(0) } }],
  ["Ready to land on main", "land", { task: NO_CHANGES, git: { base: base(0), unstaged: 1 } }],
  ["It has no base branch", "land", { git: { base: null } }],
  ["It will conflict with main", "land", { task: { clashes: [{ task: null, files: ["a"] }] } }],
  ["A rebase is in progress", undefined, { git: { operation: "rebase", branch: null } }],
  ["HEAD is detached", undefined, { git: { branch: null } }],
  ["Conflicts are unresolved", undefined, { git: { conflicted: ["a"] } }],
  ["Git has left a lock", "unlock", { git: { locked_since: 1 } }],
  ["Checking it on top of main…", undefined, { task: { landing: landing("checking") } }],
  ["It conflicts with main", "hand_back", { task: { landing: landing("conflicted") } }],
  [
    "Ready to land on main",
    "land",
    { task: { landing: landing("conflicted") }, git: { base: base(2) } },
  ],
  [
    "It conflicts with main",
    "land_again",
    { task: { landing: landing("conflicted") }, sessions: [] },
  ],
  [
    "Ready to land on main",
    "land",
    { task: { landing: landing("failed") }, sessions: [agent({ last_turn: { ended_at: 6 } })] },
  ],
  ["Its checks failed", "hand_back", { task: { landing: landing("check_failed") } }],
  ["It did not land", "land_again", { task: { landing: landing("failed") } }],
  ["Landed on main", "close", { task: { landing: landing("landed"), ...NO_CHANGES } }],
  ["Ready to land on main", "land", { task: { landing: landing("landed") } }],
])("“%s” suggests %s", (title, next, facts) => {
  const standing = standingOf(given(facts));
  expect([standing.title, standing.next]).toEqual([title, next]);
});

test("a failure is not handed back again once the agent has had a turn since", () => {
  const task = { landing: landing("conflicted") };
  const next = (ended_at) =>
    standingOf(given({ task, sessions: [agent({ last_turn: { ended_at } })] })).next;
  expect([next(4), next(6)]).toEqual(["hand_back", "land_again"]);
});

test("a status that cannot be read is never shown as nothing to do", () => {
  const status = { git: null, error: { message: "git timed out", remedy: "" } };
  expect(standingOf({ ...given({}), status })).toMatchObject({
    details: ["Git timed out."],
    blocked: true,
  });
});

test("a turn under way and clashes with other tasks are warnings", () => {
  const task = { clashes: [{ task: "b", files: ["x", "y"] }] };
  const circumstances = given({ task, sessions: [agent({ state: "working" })] });
  expect(warningsOf(circumstances, [{ id: "b", name: "other" }])).toEqual([
    "The agent is still in a turn",
    "Conflicts with “other” in x, y",
  ]);
});

test("a long list of files is cut short", () => {
  expect(nameSome(["a", "b", "c", "d", "e"])).toBe("a, b, c and 2 more");
});
