// From starting a newer window, over an older core with busy sessions, until all is as it was.
import assert from "node:assert/strict";

import { Api } from "../e2e/harness/api.ts";
import { App } from "../e2e/harness/app.ts";
import { Prefix } from "../e2e/harness/prefix.ts";
import { isRunning } from "../e2e/harness/processes.ts";
import type { Sandbox } from "../e2e/harness/sandbox.ts";
import { eventually } from "../e2e/harness/waiting.ts";
import { summarise, takeTurns, type Result } from "./measure.ts";
import type { Plan } from "./plan.ts";

const TARGET_MS = 2000;

/** Ten lines a second, each with its number and the time. `read` waits with no new process. */
const PRINTER = `while :; do
  echo "line $((n += 1)) at $((\${EPOCHREALTIME/./} / 1000))"; read -rt 0.1
done`;

/** Resolves with the time once the terminal has drawn a line that was printed after `since`. */
const UNTIL_LIVE = `const [since, done] = arguments;
  const isLive = (row) => Number(/at\\s(\\d+)/.exec(row.textContent)?.[1]) > since;
  const look = () => {
    const isShown = [...document.querySelectorAll(".xterm-rows > div")].some(isLive);
    requestAnimationFrame(isShown ? () => done(Date.now()) : look);
  };
  look();`;

class Upgrades {
  readonly #prefix: Prefix;
  /** Unlike a newer CLI, it leaves replacing the core to the window. */
  readonly #api: Api;
  /** Notes the time and becomes the window, so that the driver's own start is not counted. */
  readonly #launcher: string;
  #build = 1;

  constructor(private readonly sandbox: Sandbox) {
    this.#prefix = new Prefix(sandbox);
    this.#prefix.install(this.#build);
    this.#api = new Api(sandbox);
    const noteTime = "echo $((${EPOCHREALTIME/./} / 1000)) > ~/launched-at";
    const script = `#!${sandbox.env.SHELL}\n${noteTime}\nexec '${this.#prefix.window}'\n`;
    this.#launcher = sandbox.write("launch", script, 0o755);
  }

  /** Leaves the first task selected in the saved layout. */
  async populate(count: number): Promise<void> {
    const repository = await this.sandbox.repository("project");
    const command = ["--", "bash", this.sandbox.write("printer", PRINTER)];
    for (let index = 1; index <= count; index += 1) {
      await this.#prefix.berth.newTask(repository, `task-${index}`, command);
    }
    const app = await this.#prefix.launch();
    await app.page.click("task-1");
    await app.page.shows("terminal", /^line \d+/);
    await app.quit();
  }

  async relaunch({ isUpgrade }: { isUpgrade: boolean }) {
    const old = await this.#api.call("core.status", {});
    if (isUpgrade) this.#prefix.install((this.#build += 1));
    const answeredAt = eventually(async () => {
      const { build } = await this.#api.call("core.status", {});
      assert.equal(build !== old.build, isUpgrade, "the old core still serves");
      await this.#api.call("session.list", { scope: "open" });
      return Date.now();
    });
    const app = await App.launch(this.sandbox, this.#launcher);
    const launchedAt = Number(this.sandbox.read("launched-at"));
    const untilLive = (since: number) =>
      eventually(() => app.driver.executeAsyncScript<number>(UNTIL_LIVE, since));
    const [shown, answered] = await Promise.all([untilLive(launchedAt), answeredAt]);
    // What was drawn is a stream, and not one picture.
    await untilLive(Date.now());
    await app.quit();
    return { back: Math.max(shown, answered) - launchedAt, core: answered - launchedAt };
  }

  /** The programs of the sessions, and their hosts. */
  async processes(): Promise<number[]> {
    const { pids, core_pid, supervisor_pid } = await this.#prefix.berth.status();
    const hosts = pids.filter((pid) => pid !== core_pid && pid !== supervisor_pid);
    const programs = (await this.#prefix.berth.sessions()).map(({ pid }) => pid);
    return [...hosts, ...programs].filter(isRunning).toSorted((a, b) => a - b);
  }

  /** Each session has every line from its first to one that was printed just now. Counts them. */
  async checkOutput(): Promise<number> {
    const now = Date.now();
    let total = 0;
    for (const { id: session } of await this.#prefix.berth.sessions()) {
      const lines = await eventually(async () => {
        const text = await this.#api.call("session.capture", { session, scrollback: true });
        const found = [...text.matchAll(/^line (\d+) at (\d+)$/gm)];
        assert.ok(Number(found.at(-1)?.[2]) > now, `${session} has stopped printing`);
        return found;
      });
      const gap = lines.findIndex(([, number], index) => Number(number) !== index + 1);
      assert.equal(gap, -1, `${session} lacks line ${gap + 1}`);
      total += lines.length;
    }
    return total;
  }
}

export async function upgrade(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const upgrades = new Upgrades(sandbox);
  await upgrades.populate(plan.sessions);
  const processes = await upgrades.processes();
  assert.equal(processes.length, 2 * plan.sessions);
  const [upgraded, plain] = await takeTurns(plan.launches, [
    { name: "upgrade", sample: () => upgrades.relaunch({ isUpgrade: true }) },
    { name: "plain relaunch", sample: () => upgrades.relaunch({ isUpgrade: false }) },
  ]);
  assert.deepEqual(await upgrades.processes(), processes, "a process was lost");
  const lines = await upgrades.checkOutput();

  const of = (name: string, samples: typeof plain, part: "back" | "core") =>
    summarise(
      name,
      samples.map((sample) => sample[part]),
    );
  const back = of("upgrade", upgraded, "back");
  return {
    figures: [
      {
        what: "Until output is live and the core answers, ms",
        summaries: [back, of("plain relaunch", plain, "back")],
      },
      { what: "Until the new core answers, ms", summaries: [of("upgrade", upgraded, "core")] },
      { what: "Lines printed and found again", summaries: [summarise("upgrade", [lines])] },
    ],
    goals: [
      {
        what: `Back after an upgrade with ${plan.sessions} live sessions`,
        value: back.median,
        unit: "ms",
        target: TARGET_MS,
      },
    ],
  };
}
