// Each command that prints JSON, as a script would run it.
import { LISTED_MODEL } from "../../e2e/model/server.ts";
import type { Activity, Prompt, Session, Turn } from "../../ui/src/api/generated.ts";
import { KEY_VARIABLE, MODEL_URL } from "../playing/model.ts";
import { PROVIDER } from "./builtin.ts";
import { present } from "./conversation/worker.ts";
import type { Recorder } from "./recorder.ts";
import { LONG_TURN, setScene, TALKER } from "./scenery.ts";

interface NewTask {
  id: string;
  session: string;
}

const MCP_CLIENT = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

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

/** For a command that serves JSON-RPC until its input ends. */
async function request(r: Recorder, command: string, method: string, params: object) {
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`;
  present((await r.berth<{ result?: object } | undefined>(words(command), { input }))?.result);
}

async function agentView(r: Recorder): Promise<void> {
  const options = "--view agent --delegate --effort low --mode yolo";
  const lead = await newTask(r, `--repo shop --name lead --agent ${TALKER} ${options}`);
  const { session } = lead;
  await show(r, `choose ${session}`);
  await run(r, `choose ${session} effort high`);
  await turn(r, lead, LONG_TURN);
  await show(r, `choose ${session}`, `conversation ${session} --from 0 -n 9`);
  await show(r, `conversation ${session} --text 1`);
  await children(r, `child --parent ${session}`);
  await request(r, `mcp --session ${session} --longest-wait 5`, "tools/list", {
    _meta: MCP_CLIENT,
  });
  await run(r, "task close helper", "task close lead");
}

async function children(r: Recorder, child: string): Promise<void> {
  const input = "`echo Helped > help.txt`; says('Helped.')";
  await r.berth(words(`${child} new - --name helper --budget 1`), { input });
  await show(r, `${child} wait helper --any --timeout 60`);
  await run(r, `${child} prompt helper says('Checked.')`);
  await show(r, `${child} wait`, `${child} ls`, `${child} result helper`, `${child} diff helper`);
  await run(r, `${child} stop helper`);
}

async function builtin(r: Recorder): Promise<void> {
  await r.act({ do: "serve", replies: [] });
  const server = `--format anthropic --url ${MODEL_URL} --key-variable ${KEY_VARIABLE}`;
  await run(r, `provider add ${PROVIDER} ${server} --model ${LISTED_MODEL} --context-window 90000`);
  await show(r, "provider ls", `provider test ${PROVIDER}`);
  await request(r, "agent", "initialize", { protocolVersion: 1, clientCapabilities: {} });
  await run(r, `provider rm ${PROVIDER}`);
}

export async function runCommands(r: Recorder): Promise<void> {
  await setScene(r);
  for (const part of [itself, sessions, scripts, agentView, builtin]) await part(r);
  const cart = await newTask(r, "--repo shop --name cart --agent claude");
  for (const part of [work, supervision, landing]) await part(r, cart);
  await run(r, "resume --all", "gc --dry-run --job removed", "doctor", "doctor --bundle");
  await run(r, "task new --repo shop --each claude,shell --prompt true", "shutdown");
}
