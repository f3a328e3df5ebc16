// Live hosts whose core has gone, as at an upgrade, and all that the next core and its clients say
// to them.
import assert from "node:assert/strict";
import { join } from "node:path";

import { untilGone } from "../../e2e/harness/processes.ts";
import { eventually, withinDeadline } from "../../e2e/harness/waiting.ts";
import type { Activity, AgentState } from "../../ui/src/api/generated.ts";
import type { Stage } from "../playing/stage.ts";
import { channelOf, messageOf, type Passage } from "../playing/traffic.ts";
import { Wire } from "../playing/wire.ts";
import type { Release } from "../release.ts";
import { PALETTE } from "./conversation/setup.ts";
import { present } from "./conversation/worker.ts";
import { type AgentName, AGENTS, type Hook, hookOf } from "./hooks.ts";
import { Recorder } from "./recorder.ts";
import { bashProgram, setScene, SHOP } from "./scenery.ts";
import { packWithoutLog } from "./state.ts";
import { tap } from "./tap.ts";

const CHANNELS = ["control", "events", "hook", "input", "loan", "output"];

type Sessions = Record<AgentName, string>;
type Terminal = { status: number | null; lines: string[] };

export async function recordHosts(release: Release, stage: Stage): Promise<void> {
  const launching = new Recorder(stage);
  const sessions = await launch(launching);
  release.write("hosts/launch.jsonl", launching.steps);
  const hooks = AGENTS.map((agent) => [agent, hookOf(stage, agent)] as const);
  await stage.perform({ do: "run", argv: ["sh", "-c", "rm launch-*"] });
  release.write("hosts/home.tar.gz", await packWithoutLog(stage));

  const [r, passages] = [new Recorder(stage), new Array<Passage>()];
  for (const session of Object.values(sessions)) {
    const socket = join(stage.sessionFolder(session), "host.sock");
    await tap(socket, (crossing) => passages.push({ session, ...stage.movedOut(crossing) }));
  }
  await r.setClock(stage.now());
  await r.connect();
  await r.berthShows(["ls", "--all"]);
  for (const [agent, hook] of hooks) {
    if (agent === "claude") await visit(r, sessions.claude, hook, passages);
    else await hearFrom(r, agent, sessions[agent], hook);
  }
  await r.berthShows(["ls", "--all"]);
  await r.ask("incident.list", {}, (incidents) => incidents.length === 0);
  const visited = passages.filter(({ session }) => session === sessions.claude);
  const channels = new Set(visited.map(({ connection }) => channelOf(visited, connection)));
  assert.deepEqual(channels, new Set(CHANNELS));
  release.write("hosts/visit.jsonl", r.steps);
  release.write("hosts/frames.jsonl", passages);
}

async function launch(r: Recorder): Promise<Sessions> {
  await setScene(r);
  const listener = bashProgram(new URL("listener.sh", import.meta.url));
  await r.write(Object.fromEntries(AGENTS.map((agent) => [`.local/bin/${agent}`, listener])));
  await r.connect();
  const sessions: Partial<Sessions> = {};
  for (const agent of AGENTS) {
    const request = { folder: SHOP, name: agent, agent, size: { cols: 80, rows: 24 } };
    const session = present((await r.call("task.create", request)).session).id;
    await r.ask("session.capture", { session, scrollback: false }, (text) => text.includes(">"));
    await r.ask("session.get", { session });
    sessions[agent] = session;
  }
  // A search has each host save its output, which the next core reads from the file.
  await r.ask("output.search", { query: "Listening" });
  await endUnseen(r);
  return sessions as Sessions;
}

/** This one ends while no core runs, so only its journal says how. */
async function endUnseen(r: Recorder): Promise<void> {
  const argv = ["sh", "-c", "until [ -e go ]; do sleep 0.05; done; echo Alone; exit 7"];
  const { host_pid } = await r.call("session.start", { cwd: SHOP, argv });
  await r.act({ do: "kill_core" });
  await r.shell("touch shop/go; rm .berth/run/core.running");
  await untilGone(present(host_pid));
}

function until(r: Recorder, session: string, isReady: (activity: Activity) => unknown) {
  return r.ask("session.get", { session }, ({ activity }) => isReady(activity));
}

async function hearFrom(r: Recorder, agent: AgentName, session: string, hook: Hook) {
  const [begins, ends] =
    agent === "gemini" ? ["BeforeAgent", "AfterAgent"] : ["UserPromptSubmit", "Stop"];
  await r.act({ do: "run", ...hook("SessionStart") });
  await r.act({ do: "run", ...hook(begins, { prompt: "Tidy up" }) });
  await r.act({ do: "run", ...hook(ends, { last_assistant_message: "Tidied." }) });
  await until(r, session, ({ conversation, last_turn }) => conversation === agent && last_turn);
  await r.berth(["stop", session]);
}

async function visit(r: Recorder, session: string, hook: Hook, passages: Passage[]) {
  await r.act({ do: "run", ...hook("SessionStart") });
  await r.berth(["resize", session, "100", "30"]);
  await r.call("palette.set", { palette: PALETTE });
  await takeATurn(r, session, hook);
  await r.ask("prompt.list", { session }, ([prompt]) => prompt?.state === "finished");
  await r.berth(["capture", session, "--scrollback"]);
  await r.berth(["search", "Listening", "--session", session]);
  await withinDeadline("Viewing as a pane", viewAsPane(r.stage, session));
  await r.act({ do: "attach", session });
  await r.look<Terminal>({ do: "terminal" }, ({ lines }) => lines.includes("Heard: idle"));
  await eventually(() => assert.ok(passages.some((it) => messageOf(it.frame).type === "written")));
  await r.berth(["stop", session]);
  await r.look<Terminal>({ do: "terminal" }, ({ status }) => status !== null);
}

async function takeATurn(r: Recorder, session: string, hook: Hook): Promise<void> {
  const says = async (report: string, state: AgentState) => {
    await r.berth(["send", session], { input: `${report}\r` });
    await until(r, session, (activity) => activity.state === state);
  };
  await r.berth(["prompt", session, "working"]);
  await until(r, session, ({ state }) => state === "working");
  await r.act({ do: "run", ...hook("UserPromptSubmit", { prompt: "working" }) });
  await says("blocked:kind=permission", "needs_approval");
  const asked = { tool_name: "Bash", tool_input: { command: "make" } };
  await r.act({ do: "start", ...hook("PermissionRequest", asked) });
  const { activity } = await until(r, session, ({ request }) => request);
  await r.berth(["approve", present(activity.request).id]);
  await r.act({ do: "finish" });
  await says("working", "working");
  await r.berth(["interrupt", session]);
  await says("idle", "idle");
}

/** The frames of the window's terminal, which are written here since no window is opened. */
async function viewAsPane(stage: Stage, session: string): Promise<void> {
  const wire = Wire.to(join(stage.sessionFolder(session), "host.sock"));
  await wire.ask({ version: 1, channel: { type: "output", viewer: "pane" } });
  let [bytes, snapshots] = [0, 0];
  for await (const frame of wire) {
    if ("bytes" in frame) bytes += frame.bytes.length;
    if (messageOf(frame).type !== "live") continue;
    wire.send({ message: { type: "parsed", bytes } });
    if (++snapshots === 2) break;
    wire.send({ message: { type: "scrollback" } });
    bytes = 0;
  }
  wire.socket.end();
}
