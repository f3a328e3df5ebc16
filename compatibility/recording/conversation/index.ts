// One conversation that calls every method, and leaves a state with something of every kind in it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "../../../scripts/lib/folders.ts";
import { providers } from "../builtin.ts";
import type { Recorder } from "../recorder.ts";
import { setScene, SHOP } from "../scenery.ts";
import { unusualLayout } from "../window.ts";
import { agentView } from "./agent-view.ts";
import { machines } from "./machines.ts";
import { images, projects, scripts, sessions, settings } from "./setup.ts";
import { approvals, limitWork, loss, prompts, usage } from "./supervision.ts";
import { health, upkeep } from "./upkeep.ts";
import { branch, documents, landings, removal, review, turns } from "./work.ts";
import { Worker } from "./worker.ts";

export async function converse(r: Recorder): Promise<void> {
  await setScene(r);
  await r.connect();
  for (const part of [settings, machines, projects, scripts, sessions, loss, agentView, providers])
    await part(r);
  const worker = await Worker.hire(r, "Cart");
  for (const part of [turns, approvals, prompts, usage, documents, review, branch, landings]) {
    await part(r, worker);
  }
  // What follows the backup is in the change log alone.
  for (const part of [health, upkeep, removal, images]) await part(r);
  await worker.turn("echo A basket >> cart.txt; spend 3 500");
  await leave(r, worker);
  assert.deepEqual(uncalledMethods(r), [], "call these in compatibility/recording/conversation/");
}

/** With an agent at work, a prompt behind it, and a task that waits for room. */
async function leave(r: Recorder, worker: Worker): Promise<void> {
  const { task, session } = worker;
  const { project } = await r.ask("task.get", { task });
  await r.call("layout.set", { layout: await unusualLayout(project, task, session) });
  await r.ask("layout.get", {});
  await worker.hold();
  await worker.queue("echo Later");
  await limitWork(r, 1);
  await r.call("task.create", { folder: SHOP, name: "Queued", agent: "claude", prompt: "echo Hi" });
  await r.ask("task.list", { closed: "all" });
  await r.act({ do: "events" });
  await r.call("core.shutdown", {});
}

function uncalledMethods({ steps }: Recorder): string[] {
  const source = readFileSync(join(ROOT, "crates/protocol/src/api/mod.rs"), "utf8");
  const methods = source.match(/(?<=^ +")[a-z_.]+(?=" \w+ ->)/gm) ?? assert.fail("no methods");
  const called = new Set(steps.map(({ action }) => action.do === "call" && action.frame.method));
  return methods.filter((method) => !called.has(method));
}
