// A task's files, from a turn to its base branch.
import type { Recorder } from "../recorder.ts";
import { runsToItsEnd } from "./setup.ts";
import { present, Worker } from "./worker.ts";

const BASE = { kind: "base" } as const;

export async function turns(r: Recorder, worker: Worker): Promise<void> {
  const { task } = worker;
  await worker.turn("echo plum 3 >> src/prices.txt; spend 1 1200");
  await worker.turn("echo A cart > cart.txt; spend 2 800");
  const rewind = { task, turn: 2, how: "revert" } as const;
  const preview = await r.ask("turn.rewind", { ...rewind, preview: true });
  await r.call("turn.rewind", { ...rewind, preview: false, expected: preview.from });
  await r.call("turn.rewind", { task, turn: 2, how: "restore", preview: false });
  await r.call("task.rename", { task, name: "Shopping cart" });
}

export async function documents(r: Recorder, { task }: Worker): Promise<void> {
  const file = { task, path: "README.md" };
  await r.ask("document.list_folder", { task, path: "" });
  await r.ask("document.list_paths", { task });
  await r.ask("document.search", { task, text: "p.*r", regex: true, match_case: false });
  const read = await r.ask("document.read", file);
  const version = "version" in read ? read.version : null;
  await r.call("document.write", { ...file, text: "# Shop\n\nWith a cart.\n", version });
  await runsToItsEnd(r, await r.call("document.open", { ...file, line: 3 }));
  await r.call("turn.mark", { task });
}

export async function review(r: Recorder, worker: Worker): Promise<void> {
  const { task } = worker;
  const { files, from, to } = await r.ask("diff.get", { task, scope: BASE });
  const file = present(files[0]);
  await r.ask("diff.file", { task, file });
  await r.ask("diff.patch", { task, scope: { kind: "turn", number: 1 } });
  await r.ask("diff.get", { task, scope: { kind: "between", from, to } });
  const { path } = file;
  await r.call("review.mark_viewed", { task, path, blob: present(file.new).id, viewed: true });
  const place = { task, tree: to, path, side: "new", line: 3, last_line: 3 } as const;
  const comment = await r.call("comment.add", { ...place, text: "Which one" });
  await r.call("comment.edit", { comment, text: "Say which cart" });
  await pretendToRead(r, worker, () => r.call("comment.send", { task, session: worker.session }));
  await r.call("comment.add", { ...place, text: "A draft" });
  await r.ask("comment.list", { task, from, to });
  await r.call("review.finish", { task, tree: to });
  await r.ask("diff.get", { task, scope: { kind: "reviewed" } });
}

/** The stand-in would run a prompt in prose as shell code, so such a one is cancelled in the queue. */
async function pretendToRead(r: Recorder, worker: Worker, send: () => Promise<{ id: string }>) {
  const held = await worker.hold();
  await r.call("prompt.cancel", { prompt: (await send()).id });
  await r.call("activity.interrupt", { session: worker.session });
  await worker.finishes(held);
}

export async function branch(r: Recorder, { task }: Worker): Promise<void> {
  await r.call("worktree.watch", { tasks: [task] });
  const { files } = await r.ask("diff.get", { task, scope: { kind: "unstaged" } });
  const selection = { file: present(files[0]), hunks: [0] };
  await r.call("worktree.change_hunks", { task, action: "stage", files: [selection] });
  await r.ask("diff.get", { task, scope: { kind: "staged" } });
  await r.ask("worktree.status", { task });
  await r.call("worktree.commit", { task, message: "Mention the cart", all: false });
  await r.call("worktree.push", { task });
  await r.call("worktree.pull", { task });
  await r.call("worktree.watch", { tasks: [] });
  await r.ask("pull_request.get", { task });
  await r.call("pull_request.open", { task, title: "Add a cart", body: "At last.", draft: true });
}

async function land(r: Recorder, task: string): Promise<string> {
  const request = { method: "squash", message: "Land it", into: "main" } as const;
  const landing = present((await r.call("landing.start", { tasks: [task], ...request }))[0]).id;
  await r.call("landing.wait", { landing });
  await r.ask("landing.list", { task });
  return landing;
}

/** Another task lands a change to the same line, which leaves this one in conflict. */
export async function landings(r: Recorder, worker: Worker): Promise<void> {
  const rival = await Worker.hire(r, "Figs");
  await rival.turn("echo fig 4 >> src/prices.txt");
  await r.ask("landing.clashes", { task: worker.task }, (clashes) => clashes.length > 0);
  await land(r, rival.task);
  await r.call("landing.cancel", { landing: await land(r, worker.task) });
  await pretendToRead(r, worker, () => r.call("landing.hand_back", { task: worker.task }));
  await r.call("landing.undo", { task: rival.task });
  await r.ask("landing.list", { task: rival.task });
}

/** It leaves a worktree set aside with a commit, and staged, unstaged, new and ignored files. */
export async function removal(r: Recorder): Promise<void> {
  const worker = await Worker.hire(r, "Removed");
  const { task } = worker;
  await worker.turn("echo Committed > done.txt; git add done.txt; git commit -qm Done");
  await worker.turn("echo Staged > staged.txt; git add staged.txt; echo Unstaged >> README.md");
  await worker.turn("echo New > new.txt; echo Ignored > .env");
  await r.call("task.repair", { task });
  await r.ask("task.plan_removal", { task });
  await r.call("task.close", { task, keep: true });
  await r.call("task.restore", { task });
  await r.call("task.close", { task, keep: false, delete_branch: true, skip_teardown: true });
}
