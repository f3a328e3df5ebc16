import { call } from "../../api/call";
import type { FileTarget } from "../../terminal/links/mentions";
import { openTarget } from "../../terminal/links/target";
import { showToast } from "../../toasts/show";
import { showFile } from "../../views/actions";
import { currentFacts } from "../../workspace/current";

/** A file of the session's task opens in a tab, and any other as it would from a terminal. */
export async function openFile(session: string, { name, line }: FileTarget): Promise<void> {
  const [path] = await call("file.locate", { session, names: [name] });
  if (!path) return void showToast({ title: `There is no file “${name}”`, tone: "warning" });
  const facts = currentFacts();
  const owner = facts?.sessions.find(({ id }) => id === session)?.task;
  const task = facts?.tasks.find(({ id }) => id === owner);
  const within =
    task && path.startsWith(`${task.worktree}/`) && path.slice(task.worktree.length + 1);
  if (within && !within.split("/").includes(".."))
    showFile(task.id, within.replace(/^\.\//, ""), line);
  else await openTarget(session, { name: path, line });
}
