// Tasks whose shells have a full scrollback, and a window on them.
import { App } from "../../e2e/harness/app.ts";
import { Cli } from "../../e2e/harness/cli.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { FULL_HISTORY_LINES, logOfLines } from "../build-log.ts";

export function taskNames(count: number): [string, ...string[]] {
  return ["task-1", ...Array.from({ length: count - 1 }, (_, index) => `task-${index + 2}`)];
}

/** The last line of the task's output, just above its prompt. */
export function lastLineOf(task: string): string {
  return `End of ${task}`;
}

export async function addTasks(sandbox: Sandbox, repository: string, names: string[]) {
  const berth = new Cli(sandbox);
  const log = sandbox.write("history.log", logOfLines(FULL_HISTORY_LINES));
  for (const name of names) {
    const script = `cat '${log}'; echo '${lastLineOf(name)}'; exec bash`;
    const { session } = await berth.newTask(repository, name, ["--", "sh", "-c", script]);
    await berth.shows(session, /^\$ ?$/);
  }
}

export async function launchOn(sandbox: Sandbox, task: string): Promise<App> {
  const app = await App.launch(sandbox);
  await app.page.click(task);
  await app.page.shows("terminal", new RegExp(`^${lastLineOf(task)}$`));
  await app.page.focusedSession();
  return app;
}
