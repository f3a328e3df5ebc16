// These show the wire formats, not the quality of answers.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { test, type TestContext } from "node:test";

import * as v from "valibot";

import { eventually } from "../../e2e/harness/waiting.ts";
import { MODEL, WINDOW } from "./server.ts";
import { NOTE, openStage, type Stage } from "./stage.ts";

const MUST_CALL = { chat: "required", responses: "required", anthropic: { type: "any" } };
type Format = keyof typeof MUST_CALL;
type Check = (stage: Stage, t: TestContext, format: Format) => Promise<void>;

const QUESTION = "What is the capital of France?";
const MOST_FIXED_TOKENS = 2000;
const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
/** With the true window, the agent would send neither an image nor too long a prompt. */
const OVERSTATED = ["--context-window", "100000"];
const Tested = v.object({ offered: v.array(v.string()), windows: v.unknown() });

async function completes({ prompt }: Stage, session: string, text: string): Promise<void> {
  const { outcome, message } = await prompt(session, text);
  assert.equal(outcome, "completed", message);
}

const learnsTheWindow: Check = async ({ berth, addProvider }) => {
  await addProvider("learned", "direct");
  const found = await berth.json(Tested, "provider", "test", "learned", "--json");
  assert.deepEqual(found, { offered: [MODEL], windows: { [MODEL]: WINDOW } });
};

const countsAsTheServerDoes: Check = async (stage, t) => {
  const { berth, server } = stage;
  await stage.addProvider("counted", "steered");
  const session = await stage.start("counted");
  const usageAfter = async (text: string) => {
    await completes(stage, session, text);
    return eventually(async () => {
      const usage = await stage.usage(session);
      assert.deepEqual({ input: usage.input, output: usage.output }, await server.counts());
      return usage;
    });
  };
  const first = await usageAfter(QUESTION);
  assert.match(await berth.run("conversation", session), /Paris/);
  assert.equal(first.cache_read, 0);
  assert.ok(first.input < MOST_FIXED_TOKENS);
  t.diagnostic(`The system prompt, the tools and a short question are ${first.input} tokens.`);

  const both = await usageAfter("And of Italy?");
  assert.ok(both.cache_read >= first.input, `only ${both.cache_read} came from the cache`);
  assert.equal(both.cache_write, 0);
  t.diagnostic(`After two turns: ${JSON.stringify(both)}`);
};

/** `tool_choice` has the server hold the model to the grammar of a call. */
async function reads(stage: Stage, format: Format, path: string): Promise<void> {
  const { name } = parse(path.toLowerCase());
  await stage.addProvider(name, "blind", ...OVERSTATED);
  const session = await stage.start(name);
  const call = `{"name": "read", "arguments": {"path": "${path}"}}`;
  stage.proxy.next = { tool_choice: MUST_CALL[format], parallel_tool_calls: false };
  await completes(stage, session, `Repeat this exactly: <tool_call>\n${call}\n</tool_call>`);
}

const callsATool: Check = async (stage, _, format) => {
  await reads(stage, format, "README.md");
  const [asked, told] = stage.proxy.exchanges.slice(-2);
  assert.ok(asked && told?.request.includes(NOTE), "the file did not reach the model");
  const id = /"(?:tool_call_id|call_id|tool_use_id)":("[^"]+")/.exec(told?.request ?? "")?.[1];
  assert.ok(id && asked.response.includes(id), `the server gave no call the id ${id}`);
};

const survivesAnImage: Check = async (stage, _, format) => {
  writeFileSync(join(stage.repository, "logo.png"), PIXEL, "base64");
  await reads(stage, format, "logo.png");
  const wasSent = stage.proxy.exchanges.some(({ request }) => request.includes(PIXEL));
  assert.ok(wasSent, "the image was never sent");
};

const stopsAtTheLimit: Check = async ({ berth, addProvider, start, prompt }) => {
  await addProvider("limited", "direct");
  await berth.run("config", "set", "providers.limited.max_output_tokens", "3");
  assert.equal((await prompt(await start("limited"), QUESTION)).outcome, "token_limit");
};

const namesAnOverflow: Check = async (stage, t) => {
  await stage.addProvider("crowded", "blind", ...OVERSTATED);
  const session = await stage.start("crowded");
  // Each digit is a token.
  const { outcome, message } = await stage.prompt(session, "7".repeat(WINDOW));
  assert.match(stage.proxy.exchanges.at(-1)?.response ?? "", /exceed_context_size_error/);
  assert.equal(outcome, "failed");
  assert.match(message, /does not fit the model/);
  t.diagnostic(message);
  await completes(stage, session, QUESTION);
};

const failsWithTheServer: Check = async ({ server, proxy, addProvider, start, prompt }, t) => {
  await addProvider("killed", "steered");
  const [session, before] = [await start("killed"), proxy.exchanges.length];
  proxy.next = { ignore_eos: true };
  const turn = prompt(session, QUESTION);
  await eventually(() => assert.match(proxy.exchanges[before]?.response ?? "", /capital/));
  await server.kill();
  const { outcome, message } = await turn;
  assert.equal(outcome, "failed");
  t.diagnostic(message);
};

/** In this order: the counts need a new server, and the last check ends it. */
const CHECKS: Record<string, Check> = {
  "the window is the server's": learnsTheWindow,
  "two turns complete, with the server's counts and its cache": countsAsTheServerDoes,
  "a tool's call and its result go round": callsATool,
  "an image that the model cannot take is survived": survivesAnImage,
  "the token limit is not taken for an end": stopsAtTheLimit,
  "an overflow fails by name, and the next turn completes": namesAnOverflow,
  "a server that is killed in mid-stream fails the turn": failsWithTheServer,
};

for (const format of ["chat", "responses", "anthropic"] as const) {
  await test(format, async (t) => {
    const stage = await openStage(format);
    t.after(() => stage.sandbox.dispose());
    for (const [name, check] of Object.entries(CHECKS)) {
      await t.test(name, (subtest) => check(stage, subtest, format));
    }
  });
}
