import { type Command, defineCommands } from "../commands/command";
import { focusPane } from "../workspace/focus";
import type { Place } from "../workspace/place";
import { finishReview, toggleSplit } from "./actions";
import { act } from "./acts";
import { beginCommit, sync } from "./changes/git";
import { isUnsent } from "./comments/note";
import { sendComments } from "./comments/sending";
import { deskOf } from "./desks";
import type { Act } from "./keys";
import { openReview } from "./open";
import { answerOf } from "./queries";
import { actionsIn, canFinish } from "./scopes";

const inReview = (name: string, action: Command["action"]): Command => ({
  name,
  group: "Review",
  action,
});

function onTask(name: string, run: (task: string) => unknown): Command {
  return inReview(name, ({ task }) => task?.state === "open" && (() => run(task.id)));
}

/** The desk, if it is in front and has its diff. */
function deskAt({ task, view }: Place) {
  const desk = task && view?.kind === "review" ? deskOf(task.id) : undefined;
  const answer = desk && answerOf(desk.sheet.task, desk.scope);
  return answer?.diff && desk && { ...desk, diff: answer.diff, comments: answer.comments };
}

type InFront = NonNullable<ReturnType<typeof deskAt>>;

function onDesk(
  name: string,
  run: (desk: InFront) => unknown,
  applies?: (desk: InFront) => boolean,
) {
  return inReview(name, (place) => {
    const desk = deskAt(place);
    if (!desk || applies?.(desk) === false) return undefined;
    return () => {
      focusPane();
      run(desk);
    };
  });
}

function inDiff(name: string, which: Act, applies?: (desk: InFront) => boolean): Command {
  return onDesk(name, (desk) => act(which, desk.sheet, desk), applies);
}

const hasCursor = ({ sheet }: InFront) => sheet.cursor !== undefined && sheet.here === sheet.cursor;
const canStage = (desk: InFront) =>
  hasCursor(desk) && actionsIn(desk.scope).some((action) => action !== "discard");
const canDiscard = (desk: InFront) => hasCursor(desk) && actionsIn(desk.scope).includes("discard");

export const REVIEW_COMMANDS = defineCommands({
  "review.show": {
    ...onTask("Review the changes", openReview),
    keys: { mac: ["Cmd+Ctrl+R"], other: ["Ctrl+Shift+3"] },
  },
  "review.all": onTask("Review all changes", (task) => openReview(task, { kind: "base" })),
  "review.new": onTask("Review what changed since I last reviewed", (task) =>
    openReview(task, { kind: "reviewed" }),
  ),
  "review.staged": onTask("Review what is staged", (task) => openReview(task, { kind: "staged" })),
  "review.unstaged": onTask("Review what is not staged", (task) =>
    openReview(task, { kind: "unstaged" }),
  ),
  "review.split": onDesk("Switch between split and unified diffs", toggleSplit),
  "review.next_file": inDiff("Next file in the diff", "nextFile"),
  "review.previous_file": inDiff("Previous file in the diff", "previousFile"),
  "review.next_hunk": inDiff("Next hunk", "nextHunk"),
  "review.previous_hunk": inDiff("Previous hunk", "previousHunk"),
  "review.viewed": inDiff("Mark the file as viewed, or not", "viewed"),
  "review.open": inDiff("Open the line in the editor", "open"),
  "review.comment": inDiff("Comment on the line", "comment", hasCursor),
  "review.stage_hunk": inDiff("Stage or unstage the hunk", "stageHunk", canStage),
  "review.stage_file": inDiff("Stage or unstage the file", "stageFile", canStage),
  "review.discard_hunk": inDiff("Discard the hunk", "discardHunk", canDiscard),
  "review.discard_file": inDiff("Discard the file's changes", "discardFile", canDiscard),
  "review.send": onDesk(
    "Send the comments to the agent",
    ({ sheet }) => sendComments(sheet.task),
    ({ comments }) => comments.some(isUnsent),
  ),
  "review.finish": onDesk(
    "Finish the review",
    ({ sheet, diff }) => finishReview(sheet.task, diff),
    ({ scope }) => canFinish(scope),
  ),
  "git.commit": onTask("Commit", beginCommit),
  "git.push": onTask("Push the branch", (task) => sync(task, "push")),
  "git.pull": onTask("Pull the branch", (task) => sync(task, "pull")),
});
