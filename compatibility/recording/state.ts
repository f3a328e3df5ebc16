// What the conversation has left on disk, and what the release itself finds when it opens that.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { query } from "../../e2e/harness/database.ts";
import { eventually } from "../../e2e/harness/waiting.ts";
import type { Session, Task } from "../../ui/src/api/generated.ts";
import { isObject } from "../comparing/json.ts";
import { pack, unpack } from "../playing/archive.ts";
import { HOME, Stage } from "../playing/stage.ts";
import type { Step } from "../playing/steps.ts";
import { countRows, readSchema } from "../playing/tables.ts";
import { geometryFields } from "../playing/window.ts";
import type { Release } from "../release.ts";
import { resumeConversation, storedSession } from "./builtin.ts";
import { LEAD, longTextIn } from "./conversation/agent-view.ts";
import { present, Worker } from "./conversation/worker.ts";
import { Recorder } from "./recorder.ts";
import { standIns } from "./scenery.ts";
import { windowFile } from "./window.ts";

/** A write-ahead log has checksums, which a change of HOME inside it would break. */
export async function packWithoutLog(stage: Stage): Promise<Buffer> {
  const { sandbox } = stage;
  const names = readdirSync(sandbox.berthHome, { recursive: true, encoding: "utf8" });
  for (const name of names.filter((name) => name.endsWith(".db-wal"))) {
    const log = join(sandbox.berthHome, name);
    await query(sandbox, log.replace(/-wal$/, ""), "PRAGMA wal_checkpoint(TRUNCATE)", "write");
    assert.ok(!existsSync(log), `${name} is still open`);
  }
  return pack(stage);
}

export async function recordState(release: Release, stage: Stage): Promise<void> {
  const { sandbox } = stage;
  await eventually(() => assert.deepEqual(sandbox.processes(), []));
  const empty = Object.entries(await countRows(sandbox)).filter(([, rows]) => rows === 0);
  assert.deepEqual(empty, [], "have the conversation leave a row in each of these tables");
  sandbox.configure(readFileSync(new URL("every-setting.toml", import.meta.url), "utf8"));
  sandbox.write(".berth/window.json", windowFile());
  release.write("state/schema.json", await readSchema(sandbox));
  const archive = await packWithoutLog(stage);
  release.write("state/home.tar.gz", archive);

  const reopen = (visit: (r: Recorder) => Promise<void>): Promise<Step[]> =>
    Stage.lend(async (copy) => {
      const r = new Recorder(copy);
      unpack(copy, archive);
      await r.setClock(stage.now());
      await visit(r);
      return r.steps;
    });
  release.write("state/open.jsonl", await reopen((r) => open(r, release)));
  release.write("state/from-backup.jsonl", await reopen(fromBackup));
}

async function open(r: Recorder, release: Release): Promise<void> {
  await r.write(standIns());
  await r.connect();
  r.looks = "stored";
  const { values, defaults } = await r.ask("settings.get", {}, ({ error }) => !error);
  assert.deepEqual(unset(values, defaults), [], "set these in every-setting.toml");
  const layout = await r.ask("layout.get", {});
  release.write("state/window.json", { layout, geometry: geometryFields() });
  const { tasks, sessions } = await readRecords(r);
  await readReviews(r, named(tasks, "Shopping cart").id);
  await readOutput(r, sessions);
  await readConversations(r, named(tasks, LEAD), sessions);
  await r.ask("upkeep.list", {});
  await r.ask("incident.list", {}, (incidents) => incidents.every(({ is_seen }) => is_seen));
  r.looks = "settled";
  await bringBack(r, tasks);
  await goOn(r, tasks, sessions);
  await r.ask("incident.list", {}, (incidents) => incidents.every(({ is_seen }) => is_seen));
}

async function fromBackup(r: Recorder): Promise<void> {
  await r.shell("rm .berth/berth.db*");
  await r.connect();
  await r.ask("incident.list", {}, (all) => all.some(({ kind }) => kind === "database_restored"));
  await bringBack(r, (await readRecords(r)).tasks);
}

function unset(value: unknown, usual: unknown, key = ""): string[] {
  if (!isObject(value) || Object.keys(value).length === 0) {
    return value === null || JSON.stringify(value) === JSON.stringify(usual) ? [key] : [];
  }
  return Object.entries(value).flatMap(([name, inner]) =>
    unset(inner, isObject(usual) ? usual[name] : undefined, `${key}.${name}`),
  );
}

function named(tasks: Task[], name: string): Task {
  return present(tasks.find((task) => task.name === name));
}

async function readRecords(r: Recorder) {
  await r.ask("project.list", {});
  const tasks = await r.ask("task.list", { closed: "all" });
  const sessions = await r.ask("session.list", { scope: "all" });
  for (const name of ["Shopping cart", "Figs", "Removed"]) {
    await r.ask("turn.list", { task: named(tasks, name).id });
    await r.ask("landing.list", { task: named(tasks, name).id });
  }
  await r.ask("prompt.list", { session: agentOf(named(tasks, "Shopping cart"), sessions) });
  await r.ask("scripts.get", { folder: `${HOME}/site` });
  await r.ask("launch.list", {});
  await r.ask("usage.get", { filter: {} });
  await r.ask("budget.list", {});
  return { tasks, sessions };
}

function agentOf({ id }: Task, sessions: Session[]): string {
  return present(sessions.find(({ task, agent }) => task === id && agent === "claude")).id;
}

async function readReviews(r: Recorder, task: string): Promise<void> {
  const { from, to } = await r.ask("diff.get", { task, scope: { kind: "base" } });
  await r.ask("comment.list", { task, from, to });
  await r.ask("diff.patch", { task, scope: { kind: "reviewed" } });
  await r.ask("diff.patch", { task, scope: { kind: "turn", number: 1 } });
}

async function readOutput(r: Recorder, sessions: Session[]): Promise<void> {
  const saved = sessions.filter(({ status }) => status === "exited");
  for (const { id } of saved) await r.ask("session.capture", { session: id, scrollback: true });
  const session = present(sessions.find(({ name }) => name === "Counting")).id;
  await r.look({ do: "listen", frame: { version: 1, purpose: { type: "replay", session } } });
  await r.ask("output.search", { query: "世界" }, (found) => found.sessions.length > 0);
}

async function readConversations(r: Recorder, lead: Task, sessions: Session[]): Promise<void> {
  const session = present(sessions.find(({ task }) => task === lead.id)).id;
  const whole = longTextIn(await r.ask("conversation.read", { session }));
  await r.ask("conversation.text", { session, whole });
  await r.ask("conversation.read", { session: storedSession(sessions) });
}

async function bringBack(r: Recorder, tasks: Task[]): Promise<void> {
  const { worktree } = await r.call("task.restore", { task: named(tasks, "Removed").id });
  await r.shell(`cd ${worktree}; git status --short --ignored; git log --format=%s; cat .env *.*`);
  const cart = named(tasks, "Shopping cart");
  await r.call("turn.rewind", { task: cart.id, turn: 1, how: "restore", preview: false });
  await r.shell(`cd ${cart.worktree}; ls; cat README.md src/prices.txt`);
}

/** The agent takes up its conversation and its queue, and nothing is counted twice. */
async function goOn(r: Recorder, tasks: Task[], sessions: Session[]): Promise<void> {
  // With these, a session would change the machine's control groups and hold off its sleep.
  for (const key of ["limits.task_memory_mb", "limits.task_processes", "supervision.keep_awake"]) {
    await r.berth(["config", "unset", key]);
  }
  const cart = named(tasks, "Shopping cart");
  const resumed = await r.call("session.resume", { session: agentOf(cart, sessions) });
  await new Worker(r, cart.id, resumed.id).until(({ state }) => state === "done");
  const queued = named(tasks, "Queued").id;
  const started = await r.call("launch.start", { subject: queued });
  await new Worker(r, queued, started.id).until(({ state }) => state === "done");
  await resumeConversation(r, sessions);
  await r.call("usage.import", { agent: "claude", path: `${HOME}/transcripts` });
  await r.ask("usage.get", { filter: {} });
}
