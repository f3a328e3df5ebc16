import { call } from "../api/call";
import type { ChangedFile, Diff, HunkAction, Selection } from "../api/generated";
import { refresh } from "../api/queries";
import { count } from "../design/wording";
import { changeLayout, useLayout } from "../layout/store";
import { dismissToast, showFailure, showToast } from "../toasts/show";
import { setDesk } from "./desks";
import { shownPath } from "../files/paths";
import { renewReview, saveViewed } from "./queries";

export function markViewed(task: string, file: ChangedFile, viewed: boolean): void {
  saveViewed(task, file, viewed).catch((thrown: unknown) =>
    showFailure("Could not save what you have viewed", thrown),
  );
}

export async function finishReview(task: string, { to }: Diff): Promise<void> {
  try {
    await call("review.finish", { task, tree: to });
    await renewReview();
    setDesk(task, { kind: "reviewed" });
  } catch (thrown) {
    showFailure("Could not save the review", thrown);
  }
}

export function toggleSplit(): void {
  changeLayout({ splitDiffs: !useLayout.getState().splitDiffs });
}

export const whole = (file: ChangedFile): Selection => ({ file, hunks: null });

/** The one hunk of an added or a deleted file is the file. */
export function oneHunk(file: ChangedFile, hunk: number): Selection {
  return file.old && file.new ? { file, hunks: [hunk] } : whole(file);
}

export async function changeHunks(task: string, action: HunkAction, files: Selection[]) {
  const failure = `Could not ${action} that`;
  try {
    const turn = await call("worktree.change_hunks", { task, action, files });
    dismissToast(failure);
    if (turn !== null) offerUndo(task, turn, files);
  } catch (thrown) {
    showFailure(failure, thrown);
  }
  await refresh(["worktree"]);
}

function offerUndo(task: string, turn: number, files: Selection[]): void {
  const [first] = files;
  const where =
    first && files.length === 1 ? shownPath(first.file.path) : count(files.length, "file");
  showToast({
    title: `Discarded ${first?.hunks ? "a hunk of" : "the changes to"} ${where}`,
    lines: [`Reverting turn ${turn} brings it back at any time.`],
    action: { label: "Undo", run: () => void undoDiscard(task, turn) },
  });
}

async function undoDiscard(task: string, turn: number): Promise<void> {
  try {
    await call("turn.rewind", { task, turn, how: "revert", preview: false });
  } catch (thrown) {
    showFailure("Could not undo the discard", thrown);
  }
  await refresh(["worktree"]);
}
