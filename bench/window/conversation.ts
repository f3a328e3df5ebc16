// A long conversation in Agent view, beside a short one: opening it, and each further event.
import { App } from "../../e2e/harness/app.ts";
import { Cli, type NewTask } from "../../e2e/harness/cli.ts";
import { ACP_STAND_IN, AgentView, installAcpStandIn } from "../../e2e/harness/conversation.ts";
import { withDescendants } from "../../e2e/harness/processes.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { compare, pauseBetween, ratio, type Result, summarise, takeTurns } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { cpuMs, pssMiB } from "../usage.ts";
import { untilDrawn } from "./stopwatch.ts";

const TARGET_OPEN_MS = 300;
const TARGET_ADDED_MIB = 50;
const TARGET_OF_EARLY_EVENT = 1.2;
const NEXT_TASK = { modifiers: "ctrl+shift", key: "j" };
const REST_MS = [1500, 2000] as const;
const SHORT = 100;
/** Far enough apart for each to be stored, sent and drawn by itself. */
const PACED = { events: 50, apartSeconds: 0.1 };

type Task = NewTask & { name: string };

/** Each event is a finished tool call with a result of 1,000 bytes. */
async function addTask(berth: Cli, repository: string, name: string, events: number) {
  const task = await berth.newTask(repository, name, ["--agent", ACP_STAND_IN]);
  await berth.run(
    "prompt",
    "--wait",
    task.session,
    `floods(${events}, 10); says('End of ${name}')`,
  );
  return { ...task, name };
}

/** In a new window, which has drawn no conversation. The task follows `before` in the list. */
async function open(sandbox: Sandbox, before: string, { name }: Task) {
  const app = await App.launch(sandbox);
  await app.page.clickRow("tasks", before);
  await pauseBetween(REST_MS);
  const pss = () => pssMiB(withDescendants(app.pid));
  const closed = pss();
  const sight = { selector: ".conversation [data-item]", text: `^End of ${name}` };
  const ms = await untilDrawn(sandbox, app, NEXT_TASK, sight);
  await pauseBetween(REST_MS);
  const addedMiB = pss() - closed;
  await app.page.clickRow("tasks", before);
  await app.quit();
  return { ms, addedMiB };
}

/** Of the window, the core, every host and the bridges, with the turn's own start and end. */
async function cpuMsPerEvent(berth: Cli, app: App, { name, session }: Task, round: number) {
  await app.page.clickRow("tasks", name);
  await pauseBetween(REST_MS);
  const hosts = (await berth.status()).pids.flatMap(withDescendants);
  const pids = [...new Set([...withDescendants(app.pid), ...hosts])];
  const step = `tool("${round}-$_", "Paced $_", status => 'completed'); select undef, undef, undef, ${PACED.apartSeconds}`;
  const before = cpuMs(pids);
  await berth.run("prompt", "--wait", session, `for (1 .. ${PACED.events}) { ${step} }`);
  const spent = cpuMs(pids) - before;
  await new AgentView(app.page).shows(new RegExp(`^Paced ${PACED.events}$`));
  return spent / PACED.events;
}

export async function conversation(sandbox: Sandbox, plan: Plan): Promise<Result> {
  installAcpStandIn(sandbox);
  const [berth, repository] = [new Cli(sandbox), await sandbox.repository("project")];
  await berth.newTask(repository, "first");
  const short = await addTask(berth, repository, "short", SHORT);
  await berth.newTask(repository, "between");
  const long = await addTask(berth, repository, "long", plan.conversationEvents);

  const [small, large] = await takeTurns(plan.conversationViews, [
    { name: "short", sample: () => open(sandbox, "first", short) },
    { name: "long", sample: () => open(sandbox, "between", long) },
  ]);
  const names = [SHORT, plan.conversationEvents].map((it) => `${it.toLocaleString("en")} events`);
  const [shortName = "", longName = ""] = names;
  const of = (key: "ms" | "addedMiB") => ({
    short: summarise(
      shortName,
      small.map((run) => run[key]),
    ),
    long: summarise(
      longName,
      large.map((run) => run[key]),
    ),
  });
  const [opened, added] = [of("ms"), of("addedMiB")];

  const app = await App.launch(sandbox);
  const fresh = (round: number) => addTask(berth, repository, `fresh-${round}`, SHORT);
  const [early, late] = await compare(plan.conversationViews, [
    { name: shortName, sample: async (at) => cpuMsPerEvent(berth, app, await fresh(at), at) },
    { name: longName, sample: (at) => cpuMsPerEvent(berth, app, long, at) },
  ]);
  await app.quit();

  const what = `Opening a conversation of ${plan.conversationEvents / 1000} MB`;
  return {
    figures: [
      { what: "Opening a conversation, ms", summaries: [opened.short, opened.long] },
      { what: "PSS that opening it adds, MiB", summaries: [added.short, added.long] },
      { what: "One more event, ms of CPU", summaries: [early, late] },
    ],
    goals: [
      { what, value: opened.long.median, unit: "ms", target: TARGET_OPEN_MS },
      { what: "PSS that it adds", value: added.long.median, unit: "MiB", target: TARGET_ADDED_MIB },
      {
        what: `One more event after ${longName}`,
        ...ratio(late, early),
        target: TARGET_OF_EARLY_EVENT,
      },
    ],
  };
}
