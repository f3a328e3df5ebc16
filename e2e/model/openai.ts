// OpenAI's Responses format, for turns of text.
import * as v from "valibot";

import { event, inPieces, onlyText, type Format, type ServerEvent } from "./format.ts";
import type { Entry, Usage } from "./ledger.ts";
import type { Message, ModelRequest, Reply } from "./script.ts";

const WireItem = v.object({
  role: v.optional(v.string()),
  content: v.nullish(v.array(v.object({ text: v.optional(v.string(), "") })), []),
  tools: v.optional(v.array(v.unknown()), []),
});

const WireRequest = v.object({
  model: v.string(),
  stream: v.optional(v.boolean(), false),
  tools: v.optional(v.array(v.unknown()), []),
  input: v.array(WireItem),
});

function toMessage({ role, content }: v.InferOutput<typeof WireItem>): Message {
  const text = content.map((part) => part.text).join("\n");
  return { role: role === "user" || role === "assistant" ? role : "tool", text };
}

function parse(body: unknown): ModelRequest {
  const { model, stream, tools, input } = v.parse(WireRequest, body);
  const offersTools = tools.length > 0 || input.some((item) => item.tools.length > 0);
  return { model, stream, offersTools, messages: input.map(toMessage) };
}

/** Here the input count includes the cached tokens, both read and written. */
function wireUsage({ input, cacheRead, cacheWrite, output }: Usage) {
  const input_tokens = input + cacheRead + cacheWrite;
  return {
    input_tokens,
    input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: input_tokens + output,
  };
}

function message(reply: Reply, { number }: Entry) {
  return {
    id: `msg_scripted_${number}`,
    type: "message",
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text: onlyText(reply), annotations: [] }],
  };
}

function whole(reply: Reply, entry: Entry) {
  return {
    id: `resp_scripted_${entry.number}`,
    object: "response",
    status: "completed",
    model: entry.model,
    output: [message(reply, entry)],
    usage: wireUsage(entry.usage),
  };
}

function streamed(reply: Reply, entry: Entry): ServerEvent[] {
  const response = whole(reply, entry);
  const item = message(reply, entry);
  const status = "in_progress";
  const place = { item_id: item.id, output_index: 0, content_index: 0 };
  const delta = (text: string) => event("response.output_text.delta", { ...place, delta: text });
  return [
    event("response.created", { response: { ...response, status, output: [], usage: null } }),
    event("response.output_item.added", {
      output_index: 0,
      item: { ...item, status, content: [] },
    }),
    ...inPieces(onlyText(reply)).map(delta),
    event("response.output_item.done", { output_index: 0, item }),
    event("response.completed", { response }),
  ];
}

export const openai: Format = {
  serves: (path) => path === "/v1/responses",
  parse,
  whole,
  streamed,
  error: (message) => ({ error: { type: "invalid_request_error", message } }),
};
