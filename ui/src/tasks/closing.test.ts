import { expect, test } from "vitest";
import { describeClosing } from "./closing";

const closed = (task, report) =>
  describeClosing({
    task: { in_place: false, kept: null, worktree: "/w/fix", branch: "fix", ...task },
    report: { survivors: [], spared: [], ...report },
  });

test("a removed worktree leaves its branch", () => {
  expect(closed()).toEqual({
    lines: ["Its worktree was removed. The branch fix stays."],
    warn: false,
  });
});

test("a worktree kept against the user's wish is a warning, with the reason and the path", () => {
  expect(closed({ kept: { by_user: false, reason: "it has changes" } })).toEqual({
    lines: ["The worktree was kept because it has changes.", "/w/fix"],
    warn: true,
  });
  expect(closed({ kept: { by_user: true, reason: "you chose to" } }).warn).toBe(false);
});

test("survivors and spared programs are named", () => {
  const report = { survivors: [{ pid: 7, name: "stuck" }], spared: [{ pid: 8, name: "tmux" }] };
  expect(closed({ in_place: true }, report)).toEqual({
    lines: [
      "The project's folder is untouched.",
      "Could not be stopped: stuck (7).",
      "Left running, as others may share them: tmux (8).",
    ],
    warn: true,
  });
});
