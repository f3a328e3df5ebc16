import { expect, test } from "vitest";
import { describeClosing, describeUnsaved, REMOVING } from "./closing";

const closed = ({ task, report, dropped = [], choices = REMOVING } = {}) =>
  describeClosing(
    {
      task: { in_place: false, kept: null, worktree: "/w/fix", branch: "fix", notes: [], ...task },
      report: { survivors: [], spared: [], ...report },
      dropped,
    },
    choices,
  );

test("a removed worktree leaves its branch, unless that was to go too", () => {
  expect(closed()).toEqual({
    lines: ["Its worktree was removed. The branch fix stays."],
    warn: false,
  });
  expect(closed({ choices: { deleteBranch: true }, dropped: ["a/target", "venv"] }).lines).toEqual([
    "Its worktree was removed.",
    "Dropped: a/target, venv",
  ]);
});

test("a worktree kept against the user's wish is a warning, with the reason and the path", () => {
  expect(closed({ task: { kept: { by_user: false, reason: "it has changes" } } })).toEqual({
    lines: ["The worktree was kept because it has changes.", "/w/fix"],
    warn: true,
  });
  expect(closed({ task: { kept: { by_user: true, reason: "you chose to" } } }).warn).toBe(false);
});

test("what did not go as asked is a warning", () => {
  const { lines, warn } = closed({ task: { notes: ["the teardown was not run"] } });
  expect([lines.at(-1), warn]).toEqual(["The teardown was not run.", true]);
});

test("survivors and spared programs are named", () => {
  const report = { survivors: [{ pid: 7, name: "stuck" }], spared: [{ pid: 8, name: "tmux" }] };
  expect(closed({ task: { in_place: true }, report })).toEqual({
    lines: [
      "The project's folder is untouched.",
      "Could not be stopped: stuck (7).",
      "Left running, as others may share them: tmux (8).",
    ],
    warn: true,
  });
});

test.each([
  [0, 0, undefined],
  [1, 0, "1 uncommitted file"],
  [2, 3, "2 uncommitted files and 3 unlanded commits"],
])("%i files and %i commits are %s", (uncommitted, unlanded, text) => {
  expect(describeUnsaved({ uncommitted, unlanded })).toBe(text);
});
