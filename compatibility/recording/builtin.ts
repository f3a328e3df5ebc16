// Berth's own agent: its providers, and a conversation that is stored and resumed.
import assert from "node:assert/strict";

import { BUILTIN } from "../../e2e/harness/builtin-model.ts";
import { LISTED_MODEL } from "../../e2e/model/server.ts";
import type { ProviderSettings, Session } from "../../ui/src/api/generated.ts";
import { KEY_VARIABLE, MODEL_URL, type RecordedReply } from "../playing/model.ts";
import { HOME } from "../playing/stage.ts";
import { present } from "./conversation/worker.ts";
import type { Recorder } from "./recorder.ts";

export const PROVIDER = "scripted";
const NAME = "Builder";
const WINDOW = 100_000;
/** Enough to be pruned, and too little to be compacted. */
const CROWDED = 72_000;

const SETTINGS: ProviderSettings = {
  format: "anthropic",
  url: MODEL_URL,
  key_variable: KEY_VARIABLE,
  models: [LISTED_MODEL],
  context_windows: { [LISTED_MODEL]: WINDOW },
  max_output_tokens: 4000,
};

const usage = (cacheRead = 2000) => ({ input: 100, cacheRead, cacheWrite: 300, output: 60 });
export const says = (text: string): RecordedReply => ({ text, usage: usage() });
const runs = (command: string, context?: number): RecordedReply => ({
  tool: { name: "shell", input: { command } },
  usage: usage(context),
});

const SUMMARY = "We have greeted each other.";
const [PROMPT, PRUNED, ANSWER] = ["Count the fruit", "seq 3000", "There are 42."];
/** A summary, a prompt, a digest's line, a call, its result and an answer. */
const STORED = [SUMMARY, PROMPT, PRUNED, "echo $((6 * 7)) figs", "42 figs", ANSWER];

async function turn(r: Recorder, session: string, text: string, replies: RecordedReply[]) {
  await r.act({ do: "serve", replies });
  const { id: prompt } = await r.call("prompt.queue", { session, text });
  await r.call("prompt.wait", { prompt });
  await r.ask("prompt.wait", { prompt }, ({ end }) => end?.outcome === "completed");
}

async function start(r: Recorder): Promise<string> {
  await r.act({ do: "serve", replies: [] });
  await r.call("provider.save", { name: PROVIDER, settings: SETTINGS });
  const request = { cwd: HOME, agent: BUILTIN, options: { mode: "auto" } };
  const { id: session } = await r.call("session.start", request);
  await r.ask("session.get", { session }, ({ activity }) => activity.state === "idle");
  return session;
}

export async function providers(r: Recorder): Promise<void> {
  await r.ask("provider.presets", {});
  const session = await start(r);
  await r.ask("provider.test", { name: PROVIDER, settings: SETTINGS });
  await turn(r, session, "Say hello", [runs("echo Hello"), says("Hello.")]);
  await r.ask("usage.get", { filter: { session } });
  await r.call("session.stop", { session });
  await r.call("provider.remove", { name: PROVIDER });
}

/** These steps are not kept, since a later release may prune at another size. What they store is. */
export async function storeConversation(r: Recorder): Promise<void> {
  await r.connect();
  const session = await start(r);
  await r.call("session.rename", { session, name: NAME });
  await turn(r, session, "Hello", [says("Hello.")]);
  await turn(r, session, "/compact", [says(SUMMARY)]);
  await turn(r, session, PROMPT, [
    runs(PRUNED),
    runs("echo $((6 * 7)) figs", CROWDED),
    says(ANSWER),
  ]);
  const { activity } = await r.call("session.get", { session });
  const history = r.stage.sandbox.read(
    `.berth/conversations/${activity.conversation}/history.jsonl`,
  );
  for (const type of ["summary", "digest", "step"])
    assert.ok(history.includes(`"type":"${type}"`), type);
  await r.call("core.shutdown", {});
}

export function storedSession(sessions: Session[]): string {
  return present(sessions.find(({ name }) => name === NAME)).id;
}

/** The model must be shown all that was stored. */
export async function resumeConversation(r: Recorder, sessions: Session[]): Promise<void> {
  await r.act({ do: "serve", replies: [] });
  await r.call("provider.save", { name: PROVIDER, settings: SETTINGS });
  const { id: session } = await r.call("session.resume", { session: storedSession(sessions) });
  await turn(r, session, "Go on", [says("Done.")]);
  assert.deepEqual(await r.act({ do: "heard", phrases: STORED }), STORED);
}
