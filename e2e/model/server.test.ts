import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, gate } from "../harness/waiting.ts";
import { reasoningIn, total } from "./ledger.ts";
import { ModelServer } from "./server.ts";

const TOOL = { name: "Write", input: { file_path: "ünï.txt", content: "long ".repeat(20) } };
const SCRIPT = [
  { prompt: "first", replies: [{ text: "Writing.\nNow.", tool: TOOL }, { text: "Written." }] },
  { prompt: "second", replies: [{ text: "Again." }] },
];

const user = (content) => ({ role: "user", content });
const AFTER_THE_TOOL = [
  user("the first thing"),
  { role: "assistant", content: [{ type: "tool_use" }] },
  user([{ type: "tool_result" }, { type: "text", text: "<system-reminder>second" }]),
];

async function start(t, script = SCRIPT) {
  const server = await ModelServer.start(script);
  t.after(() => server.close());
  const post = (messages, fields = {}) =>
    fetch(`${server.url}/v1/messages?beta=true`, {
      method: "POST",
      body: JSON.stringify({ model: "large", tools: [{}], messages, ...fields }),
    });
  const ask = async (messages, fields = {}) => (await post(messages, fields)).json();
  return { server, post, ask };
}

async function eventsIn(response) {
  const body = await response.text();
  return [...body.matchAll(/^data: (.*)$/gm)].map((match) => JSON.parse(match[1]));
}

function fromWire(usage) {
  return {
    input: usage.input_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    output: usage.output_tokens,
  };
}

test("the reply follows from the conversation", async (t) => {
  const { ask } = await start(t);
  const secondTurn = [...AFTER_THE_TOOL, { role: "assistant", content: "x" }, user("second")];
  assert.equal((await ask(secondTurn)).content[0].text, "Again.");
  assert.equal((await ask(AFTER_THE_TOOL)).content[0].text, "Written.");
  assert.equal((await ask([user("first")])).stop_reason, "tool_use");
});

test("a stream carries the text, the tool call and the ledger's usage", async (t) => {
  const { server, post } = await start(t);
  const events = await eventsIn(await post([user("first")], { stream: true }));
  const joined = (field) => events.map(({ delta }) => delta?.[field] ?? "").join("");

  assert.equal(joined("text"), "Writing.\nNow.");
  assert.deepEqual(JSON.parse(joined("partial_json")), TOOL.input);
  assert.deepEqual([events[0].type, events.at(-1).type], ["message_start", "message_stop"]);
  assert.deepEqual(fromWire(events.at(-2).usage), total(server.ledger.entries));
});

test("the ledger holds what was served, by model and purpose", async (t) => {
  const { server, ask } = await start(t);
  const first = fromWire((await ask([user("first")])).usage);
  const title = fromWire((await ask([user("name this")], { model: "small", tools: [] })).usage);
  const second = fromWire((await ask([user("second")])).usage);

  const sum = Object.fromEntries(Object.keys(first).map((key) => [key, first[key] + second[key]]));
  assert.deepEqual(server.ledger.byModel(), { large: sum, small: title });
  assert.deepEqual(
    server.ledger.entries.map(({ purpose }) => purpose),
    ["turn", "side", "turn"],
  );
  assert.equal(new Set([first, title, second].flatMap(Object.values)).size, 12);
});

test("an unscripted or malformed request is refused and costs nothing", async (t) => {
  const { server, post } = await start(t);
  assert.equal((await post([user("something else")])).status, 400);
  assert.equal((await post("not a list")).status, 400);
  assert.match(server.refusals[0], /no reply to: something else/);
  assert.equal(server.refusals.length, 2);
  assert.deepEqual(server.ledger.entries, []);
});

test("a held reply is recorded only once it is sent", async (t) => {
  const { opened, open } = gate();
  const replies = [{ text: "Late.", after: opened }];
  const { server, ask } = await start(t, [{ prompt: "wait", replies }]);
  const answer = ask([user("wait")]);
  await eventually(() => assert.equal(server.held.length, 1));
  assert.equal(server.ledger.entries.length, 0);
  open();
  assert.equal((await answer).content[0].text, "Late.");
  assert.equal(server.ledger.entries.length, 1);
});

test("of two prompts in one message, the later is answered", async (t) => {
  const { ask } = await start(t);
  assert.equal((await ask([user("first, and then second")])).content[0].text, "Again.");
  const denied = user([{ type: "tool_result" }, { type: "text", text: "second" }]);
  assert.equal((await ask([...AFTER_THE_TOOL.slice(0, 2), denied])).content[0].text, "Again.");
});

const FORMATS = {
  Anthropic: {
    path: "/v1/messages",
    request: (text, more) => ({ model: "large", stream: true, messages: [user(text), ...more] }),
    afterTheTool: AFTER_THE_TOOL.slice(1),
    textOf: (event) => event.delta?.text ?? "",
    inputOf: (events) => JSON.parse(events.map(({ delta }) => delta?.partial_json ?? "").join("")),
    usageOf: (events) => fromWire(events.at(-2).usage),
    outputByHalfway: 1,
  },
  OpenAI: {
    path: "/v1/responses",
    request: (text, more) => ({ model: "large", stream: true, input: [user([{ text }]), ...more] }),
    afterTheTool: [
      { role: "assistant" },
      { type: "function_call" },
      { type: "function_call_output" },
    ],
    textOf: (event) => event.delta ?? "",
    inputOf: (events) => JSON.parse(events.at(-2).item.arguments),
    usageOf: (events) => {
      const { usage } = events.at(-1).response;
      const { cached_tokens: cacheRead, cache_write_tokens: cacheWrite } =
        usage.input_tokens_details;
      const input = usage.input_tokens - cacheRead - cacheWrite;
      return { input, cacheRead, cacheWrite, output: usage.output_tokens };
    },
    reasoningOf: (events) => events.at(-1).response.usage.output_tokens_details.reasoning_tokens,
    outputByHalfway: 0,
  },
  Gemini: {
    path: "/v1beta/models/large:streamGenerateContent?alt=sse",
    request: (text, more) => ({ contents: [{ role: "user", parts: [{ text }] }, ...more] }),
    afterTheTool: [
      { role: "model", parts: [{ functionCall: {} }] },
      { role: "user", parts: [{ functionResponse: {} }] },
    ],
    textOf: (event) => event.candidates[0].content.parts[0].text ?? "",
    inputOf: (events) => events.at(-1).candidates[0].content.parts[0].functionCall.args,
    usageOf: (events) => {
      const counts = events.at(-1).usageMetadata;
      const cacheRead = counts.cachedContentTokenCount;
      const output = counts.candidatesTokenCount + counts.thoughtsTokenCount;
      return { input: counts.promptTokenCount - cacheRead, cacheRead, cacheWrite: 0, output };
    },
    reasoningOf: (events) => events.at(-1).usageMetadata.thoughtsTokenCount,
    outputByHalfway: 0,
  },
};

const LONG = "A reply in several pieces, 日本語 🎉\nand two lines. ".repeat(5);

for (const [name, format] of Object.entries(FORMATS)) {
  const textIn = (events) => events.map(format.textOf).join("");

  async function play(t, ...replies) {
    const { server } = await start(t, [{ prompt: "go", replies }]);
    const post = (more = []) =>
      fetch(server.url + format.path, {
        method: "POST",
        body: JSON.stringify({ ...format.request("go", more), tools: [{}] }),
      });
    return { server, post };
  }

  test(`${name}: a turn calls a tool, and reports the ledger's tokens`, async (t) => {
    const { server, post } = await play(t, { text: LONG, tool: TOOL }, { text: "Written." });
    const events = await eventsIn(await post());
    const { usage } = server.ledger.entries[0];
    assert.equal(textIn(events), LONG);
    assert.deepEqual(format.inputOf(events), TOOL.input);
    assert.deepEqual(format.usageOf(events), usage);
    if (format.reasoningOf) assert.equal(format.reasoningOf(events), reasoningIn(usage));
    assert.equal(textIn(await eventsIn(await post(format.afterTheTool))), "Written.");
  });

  test(`${name}: a scripted error has its status, and costs nothing`, async (t) => {
    for (const error of [400, 401, 429, 500]) {
      const { server, post } = await play(t, { error });
      const response = await post();
      assert.equal(response.status, error);
      assert.equal((await response.json()).error.message, `Scripted error ${error}`);
      assert.deepEqual([server.ledger.entries, server.refusals], [[], []]);
    }
  });

  test(`${name}: a cut stream breaks off in its text`, async (t) => {
    const { server, post } = await play(t, { text: LONG, cut: true });
    await assert.rejects((await post()).text(), /terminated/);
    assert.equal(server.ledger.byModel().large.output, format.outputByHalfway);
    assert.deepEqual(
      server.ledger.byModel(({ isFinished }) => isFinished),
      {},
    );
  });

  test(`${name}: a stream that is held halfway goes on when it is let go`, async (t) => {
    const { opened, open } = gate();
    const { server, post } = await play(t, { text: LONG, halfwayUntil: opened });
    const response = await post();
    assert.equal(server.held.length, 1);
    assert.equal(server.ledger.byModel().large.output, format.outputByHalfway);
    open();
    const events = await eventsIn(response);
    assert.equal(textIn(events), LONG);
    assert.deepEqual(format.usageOf(events), server.ledger.byModel().large);
  });
}

test("a request for a title is no turn, though it offers tools", async (t) => {
  const { server } = await start(t);
  const request = FORMATS.OpenAI.request("name this: first", []);
  const body = JSON.stringify({ ...request, tools: [{}], text: { format: {} } });
  await (await fetch(server.url + FORMATS.OpenAI.path, { method: "POST", body })).text();
  assert.equal(server.ledger.entries[0].purpose, "side");
  assert.deepEqual(server.conversations, []);
});

test("a cut reply is not served whole either", async (t) => {
  const { post } = await start(t, [{ prompt: "cut", replies: [{ text: LONG, cut: true }] }]);
  await assert.rejects(post([user("cut")]), /fetch failed/);
});

test("a client that gives up is no longer waited for", async (t) => {
  const replies = [{ text: LONG, halfwayUntil: gate().opened }];
  const { server, post } = await start(t, [{ prompt: "wait", replies }]);
  await (await post([user("wait")], { stream: true })).body.cancel();
  await eventually(() => assert.deepEqual(server.held, []));
  assert.equal(server.ledger.entries[0].isFinished, false);
});
