import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, gate } from "../harness/waiting.ts";
import { total } from "./ledger.ts";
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
  user([{ type: "tool_result" }, { type: "text", text: "a reminder that says second" }]),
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

const TEXT_FORMATS = {
  OpenAI: {
    path: "/v1/responses",
    request: (text) => ({ model: "large", stream: true, input: [user([{ text }])] }),
    textOf: (event) => event.delta ?? "",
    tokensOf: (event) => event.response.usage.total_tokens,
  },
  Gemini: {
    path: "/v1beta/models/large:streamGenerateContent?alt=sse",
    request: (text) => ({ contents: [{ role: "user", parts: [{ text }] }] }),
    textOf: (event) => event.candidates[0].content.parts[0].text,
    tokensOf: (event) => event.usageMetadata.totalTokenCount,
  },
};

for (const [name, { path, request, textOf, tokensOf }] of Object.entries(TEXT_FORMATS)) {
  test(`${name}'s format streams text, and refuses a script that calls a tool`, async (t) => {
    const text = "A reply in several pieces, 日本語 🎉\nand two lines.";
    const { server } = await start(t, [...SCRIPT, { prompt: "third", replies: [{ text }] }]);
    const post = (prompt) =>
      fetch(server.url + path, {
        method: "POST",
        body: JSON.stringify({ ...request(prompt), tools: [{}] }),
      });

    const events = await eventsIn(await post("third"));
    const { input, cacheRead, cacheWrite, output } = server.ledger.byModel().large;
    assert.equal(events.map(textOf).join(""), text);
    assert.equal(tokensOf(events.at(-1)), input + cacheRead + cacheWrite + output);
    assert.equal((await post("first")).status, 400);
    assert.match(server.refusals[0], /calls Write/);
  });
}
