import { call } from "../api/call";
import type { Rewound } from "../api/generated";
import { queryClient, refresh } from "../api/queries";
import { count } from "../design/wording";
import { openDialog } from "../dialogs/store";
import { showFailure, showToast } from "../toasts/show";
import { turnsQuery } from "./queries";
import { describeStep, type Step } from "./wording";

export const previewStep = (step: Step) => call("turn.rewind", { ...step, preview: true });

export function askToRewind(step: Step): void {
  openDialog({ kind: "rewind", step });
}

/** Does what the preview showed, or nothing. */
export async function rewind(step: Step, { from }: Rewound): Promise<void> {
  const { turn, files } = await call("turn.rewind", { ...step, preview: false, expected: from });
  void refresh(["worktree", "files"]);
  if (turn === null) return void showToast({ title: "There was nothing to change" });
  showToast({
    id: `rewound ${step.task}`,
    title: describeStep(step).done,
    lines: [`${count(files.length, "file")} changed. This is turn ${turn}, which can be reverted.`],
    action: { label: "Undo", run: () => void undo({ task: step.task, turn, how: "revert" }) },
  });
}

/** Asks only if there is something to warn of. */
async function undo(step: Step): Promise<void> {
  try {
    const preview = await previewStep(step);
    if (preview.obstacle || preview.overwrites.length > 0) askToRewind(step);
    else await rewind(step, preview);
  } catch (error) {
    showFailure("Could not undo it", error);
  }
}

export async function endTurn(task: string): Promise<void> {
  try {
    const { turn, changes } = await call("turn.mark", { task });
    const lines = changes ? [`It changed ${count(changes.files, "file")}.`] : [];
    showToast({ id: `marked ${task}`, title: `Ended turn ${turn}`, lines });
  } catch (error) {
    showFailure("Could not end the turn", error);
  }
}

export async function askToRevertLast(task: string): Promise<void> {
  try {
    const turns = await queryClient.fetchQuery(turnsQuery(task));
    const last = turns.findLast(({ changes }) => changes?.files);
    if (last) askToRewind({ task, turn: last.turn, how: "revert" });
    else showToast({ title: "No turn has changed a file yet" });
  } catch (error) {
    showFailure("Could not read the turns", error);
  }
}
