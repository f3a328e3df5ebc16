// From starting berth-desktop until a real key press reaches the program in its restored terminal.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";

import { App } from "../e2e/harness/app.ts";
import { binary } from "../e2e/harness/binaries.ts";
import { Cli } from "../e2e/harness/cli.ts";
import * as desktop from "../e2e/harness/desktop.ts";
import { kill, untilGone } from "../e2e/harness/processes.ts";
import { findProgram, type Sandbox } from "../e2e/harness/sandbox.ts";
import { DEADLINE_MS, eventually } from "../e2e/harness/waiting.ts";
import { compare, timed, type Result } from "./measure.ts";
import type { Plan } from "./plan.ts";

const AIM_MS = 1000;
const KEY_INTERVAL_MS = 20;

/** Keys that come before the terminal is ready are lost, as a user's would be. */
function keepTyping(sandbox: Sandbox) {
  const keys = "x".repeat(DEADLINE_MS / KEY_INTERVAL_MS);
  const args = ["type", "--delay", String(KEY_INTERVAL_MS), keys];
  return spawn(findProgram("xdotool"), args, { env: sandbox.env, stdio: "ignore" });
}

async function launchUntilKeyArrives(sandbox: Sandbox, received: string): Promise<number> {
  const watcher = watch(received);
  const typist = keepTyping(sandbox);
  try {
    return await timed(() => {
      spawn(binary("berth-desktop"), { env: sandbox.env, cwd: sandbox.home, stdio: "ignore" });
      return once(watcher, "change", { signal: AbortSignal.timeout(DEADLINE_MS) });
    });
  } finally {
    watcher.close();
    typist.kill();
    await once(typist, "exit");
    // The typist may have been stopped with its key down.
    await sandbox.run(findProgram("xdotool"), ["keyup", "x"]);
  }
}

export async function launchAndQuit(sandbox: Sandbox, received: string): Promise<number> {
  const ms = await launchUntilKeyArrives(sandbox, received);
  const window = await eventually(() => desktop.onlyWindowOf(sandbox.processes()));
  await desktop.close(window);
  await untilGone(window.pid);
  return ms;
}

/** Leaves the task selected in the saved layout. */
async function openOnce(sandbox: Sandbox, task: string): Promise<void> {
  const app = await App.launch(sandbox);
  await app.page.click(task);
  await app.page.shows("terminal", /^1000$/);
  await app.quit();
}

/** Makes the task that the window opens on, and returns the file in which its keys arrive. */
export async function prepareToType(sandbox: Sandbox): Promise<string> {
  const berth = new Cli(sandbox);
  const received = sandbox.write("received", "");
  const program = sandbox.script("record-keys", `seq 1000; stty raw; exec cat >> '${received}'`);
  await berth.newTask(await sandbox.repository("project"), "typing", ["--", program]);
  await openOnce(sandbox, "typing");
  return received;
}

/** A shutdown would end the sessions too. */
export async function killCore(berth: Cli): Promise<void> {
  const { supervisor_pid, core_pid } = await berth.status();
  await kill(supervisor_pid, core_pid);
}

export async function launch(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const berth = new Cli(sandbox);
  const received = await prepareToType(sandbox);
  const summaries = await compare(plan.launches, [
    {
      name: "core running",
      sample: async () => {
        await berth.status();
        return launchAndQuit(sandbox, received);
      },
    },
    {
      name: "core not running",
      sample: async () => {
        await killCore(berth);
        return launchAndQuit(sandbox, received);
      },
    },
  ]);
  return {
    figures: [{ what: "Until a key reaches the program, ms", summaries }],
    goals: summaries.map(({ name, median }) => ({
      what: `With the ${name}`,
      value: median,
      unit: "ms",
      aim: AIM_MS,
    })),
  };
}
