import { join } from "node:path";

import { Cli } from "./cli.ts";
import type { Sandbox } from "./sandbox.ts";

/** Has the `berth` that the user has installed for themselves make a task and type in it. */
export async function runATaskWithOwnBerth(sandbox: Sandbox): Promise<Cli> {
  const berth = new Cli(sandbox, join(sandbox.bin, "berth"));
  const task = await berth.newTask(await sandbox.repository("shop"), "work");
  await berth.send(task.session, "git branch --show-current\r");
  await berth.shows(task.session, new RegExp(`^(\\$ )?${task.branch}$`));
  return berth;
}
