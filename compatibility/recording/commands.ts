// Each command that prints JSON, as a script would run it.
import type { Activity, Prompt, Session, Turn } from "../../ui/src/api/generated.ts";
import { present } from "./conversation/worker.ts";
import type { Recorder } from "./recorder.ts";
import { setScene } from "./scenery.ts";

interface NewTask {
  id: string;
  session: string;
}

const words = (line: string) => line.split(" ");

async function until(r: Recorder, session: string, isReady: (activity: Activity) => unknown) {
  type Why = { activity: Activity };
  return (await r.berthShows<Why>(["why", session], (why) => isReady(why.activity))).activity;
}

async function show(r: Recorder, ...lines: string[]): Promise<void> {
  for (const line of lines) await r.berthShows(words(line));
}

async function run(r: Recorder, ...lines: string[]): Promise<void> {
  for (const line of lines) await r.berth(words(line));
}

async function newTask(r: Recorder, options: string): Promise<NewTask> {
  const task = await r.berth<NewTask>(words(`task new ${options}`));
  await until(r, task.session, ({ state }) => state === "idle");
  return task;
}

function turnsSettle(r: Recorder, task: string) {
  return r.berthShows<Turn[]>(["turn", "ls", task], (all) => all.every(({ changes }) => changes));
}

async function turn(r: Recorder, { id, session }: NewTask, text: string): Promise<void> {
  await r.berth(["prompt", session, "-", "--wait"], { input: text });
  await turnsSettle(r, id);
}

async function itself(r: Recorder): Promise<void> {
  await run(r, "env refresh", "env allow DATABASE_URL", "config set terminal.font_size 15");
  await show(
    r,
    "status",
    "agents",
    "env --agent claude",
    "config",
    "config get terminal.font_size",
  );
  await run(r, "config unset terminal.font_size", "project add notes");
  await r.shell("cp -r notes papers; rm -r notes");
  await run(r, "project move notes papers");
  const [project] = await r.berthShows<{ id: string }[]>(["project", "ls"]);
  await run(r, `project remove ${present(project).id}`);
  await r.berth(words("capture no-such-session"), { status: 1 });
  await r.berth(words("ls --no-such-flag"), { status: 2 });
}

async function sessions(r: Recorder): Promise<void> {
  const options = words("run --detach --cwd shop --cols 80 --rows 24 --timeout 600 --");
  const { id } = await r.berth([...options, "sh", "-c", "echo Ready; read line; exit 3"]);
  await r.berthShows<{ text: string }>(["capture", id, "--scrollback"], ({ text }) => text);
  await run(r, `resize ${id} 100 30`, `rename ${id} Reader`);
  await show(r, "ls", `search -e -s R.ady --session ${id} --limit 5`);
  await r.berth(["send", id], { input: "\n" });
  await run(r, `wait ${id}`);
  const again = await r.berth(["restart", id]);
  await run(r, `stop ${again.id}`);
}

async function supervision(r: Recorder, task: NewTask): Promise<void> {
  const { session } = task;
  for (const answer of ["approve", "deny"]) {
    await r.berth(["prompt", session, "asks"]);
    const { request } = await until(r, session, (activity) => activity.request);
    await r.berthShows<Session[]>(["inbox"], (inbox) => inbox.length > 0);
    await run(r, `snooze ${session} 5`, `${answer} ${present(request).id}`);
    await run(r, `wait ${session} --idle`);
    await turnsSettle(r, task.id);
  }
  await run(r, `dismiss ${session}`);
}

/** Does `work` while the agent is busy, and then cancels what that has queued. */
async function whileBusy(r: Recorder, task: NewTask, work: () => Promise<void>): Promise<void> {
  const { session } = task;
  await r.berth(["prompt", session, "echo Holding; until_escape"]);
  await r.berthShows<{ text: string }>(["capture", session], ({ text }) => /^Holding/m.test(text));
  await work();
  for (const { id, state } of await r.berthShows<Prompt[]>(["queue", session])) {
    if (state === "queued") await run(r, `queue cancel ${id}`);
  }
  await run(r, `interrupt ${session}`, `wait ${session} --idle`);
  await turnsSettle(r, task.id);
}

async function work(r: Recorder, cart: NewTask): Promise<void> {
  await turn(r, cart, "echo plum 3 >> src/prices.txt; spend 1 1200");
  await turn(r, cart, "echo A cart > cart.txt");
  await show(r, "turn diff cart 1", "task diff cart", "turn revert cart 2 --dry-run");
  await run(r, "turn revert cart 2", "turn restore cart 2", "turn mark cart");
  await show(r, "task status cart", "usage --month --task cart --agent claude");
  await run(r, "usage import --agent claude transcripts", "budget set --task cart 25");
  await show(r, "budget");
  await run(r, "task pr cart --open --title Cart --body Text --draft");
}

async function landing(r: Recorder, cart: NewTask): Promise<void> {
  const figs = await newTask(r, "--repo shop --name figs --base main --fetch --agent claude");
  await turn(r, figs, "echo fig 4 >> src/prices.txt");
  await r.berthShows<unknown[]>(words("task conflicts cart"), (clashes) => clashes.length > 0);
  await run(r, "task land figs --method squash -m Figs --into main --no-check");
  await r.berth(words("task land cart"), { status: 1 });
  await whileBusy(r, cart, async () => {
    const { id } = await r.berth(words("task hand-back cart"));
    await run(r, `queue edit ${id} true`, `queue next ${id}`);
  });
  await run(r, "task land --undo figs", "task rename figs dates", "task close dates --keep");
  await run(r, `task release ${figs.id} --delete-branch`, `task restore ${figs.id}`);
  await run(r, `task repair ${figs.id}`, `task close ${figs.id} --no-teardown`);
}

async function scripts(r: Recorder): Promise<void> {
  await run(r, "project add site", "script approve --repo site");
  await show(r, "script ls --repo site");
  await run(r, "task new --repo site --name page --agent claude --no-wait");
  type Listed = { setup: { state: string } | null }[];
  await r.berthShows<Listed>(words("task ls --all"), (tasks) =>
    tasks.some(({ setup }) => setup?.state === "failed"),
  );
  const agent = await r.berth(words("task start page"));
  await until(r, agent.id, ({ state }) => state === "idle");
  await r.berth(["prompt", agent.id, "true", "--wait"]);
  const resumed = await r.berth(["resume", agent.id]);
  await until(r, resumed.id, ({ state }) => state === "idle");
  await run(r, `wait ${(await r.berth(words("script run page check"))).id}`, "task close page");
}

export async function runCommands(r: Recorder): Promise<void> {
  await setScene(r);
  for (const part of [itself, sessions, scripts]) await part(r);
  const cart = await newTask(r, "--repo shop --name cart --agent claude");
  for (const part of [work, supervision, landing]) await part(r, cart);
  await run(r, "resume --all", "gc --dry-run --job removed", "doctor", "doctor --bundle");
  await run(r, "task new --repo shop --each claude,shell --prompt true", "shutdown");
}
