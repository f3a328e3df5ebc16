// OpenAI's Responses format.
import * as v from "valibot";

import { event, inPieces, WireResult, type Format, type ServerEvent } from "./format.ts";
import { NO_USAGE, reasoningIn, type Entry, type Usage } from "./ledger.ts";
import type { ErrorStatus, Message, ModelRequest, Reply, ToolCall } from "./script.ts";

const WirePart = v.object({
  text: v.optional(v.string(), ""),
  encrypted_content: v.optional(v.string(), ""),
});

const WireItem = v.object({
  type: v.optional(v.string(), "message"),
  role: v.optional(v.string()),
  content: v.nullish(v.array(WirePart), []),
  output: v.optional(WireResult),
  tools: v.optional(v.array(v.unknown()), []),
});

const WireRequest = v.object({
  model: v.string(),
  stream: v.optional(v.boolean(), false),
  tools: v.optional(v.array(v.unknown()), []),
  text: v.optional(v.object({ format: v.optional(v.unknown()) }), {}),
  input: v.array(WireItem),
});

const ERRORS: Record<ErrorStatus, { type: string; code: string | null }> = {
  400: { type: "invalid_request_error", code: null },
  401: { type: "invalid_request_error", code: "invalid_api_key" },
  429: { type: "requests", code: "rate_limit_exceeded" },
  500: { type: "server_error", code: null },
};

function toMessage({ type, role, content, output }: v.InferOutput<typeof WireItem>): Message {
  const text = content.map((part) => part.text + part.encrypted_content).join("\n");
  if (role === "assistant" || type.endsWith("_call")) return { role: "assistant", text };
  // A subagent gets its task as a message from another agent.
  return {
    role: role === "user" || type === "agent_message" ? "user" : "tool",
    text,
    result: output,
  };
}

function parse(body: unknown): ModelRequest {
  const { model, stream, text, input, ...request } = v.parse(WireRequest, body);
  const tools = [request, ...input].flatMap((each) => each.tools);
  // Codex offers its tools even when it asks for a title, but then dictates the answer's format.
  const isTurn = tools.length > 0 && !text.format;
  return { model, stream, tools, isTurn, messages: input.map(toMessage) };
}

/** Here the input count includes the cached tokens, both read and written. */
function wireUsage(usage: Usage) {
  const { input, cacheRead, cacheWrite, output } = usage;
  const input_tokens = input + cacheRead + cacheWrite;
  return {
    input_tokens,
    input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: reasoningIn(usage) },
    total_tokens: input_tokens + output,
  };
}

function message(text: string, { number }: Entry) {
  return {
    id: `msg_scripted_${number}`,
    type: "message",
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text, annotations: [] }],
  };
}

function call({ name, namespace, input }: ToolCall, { number }: Entry) {
  const head = { id: `fc_scripted_${number}`, call_id: `call_scripted_${number}`, name, namespace };
  return typeof input === "string"
    ? { ...head, type: "custom_tool_call", input }
    : { ...head, type: "function_call", arguments: JSON.stringify(input) };
}

function whole({ text, tool }: Reply, entry: Entry) {
  return {
    id: `resp_scripted_${entry.number}`,
    object: "response",
    status: "completed",
    model: entry.model,
    output: [...(text ? [message(text, entry)] : []), ...(tool ? [call(tool, entry)] : [])],
    usage: wireUsage(entry.usage),
  };
}

type Item = ReturnType<typeof message | typeof call>;

function itemEvents(item: Item, output_index: number): ServerEvent[] {
  const pieces = "content" in item ? item.content.flatMap(({ text }) => inPieces(text)) : [];
  const empty = { ...item, status: "in_progress", ...("content" in item && { content: [] }) };
  const place = { item_id: item.id, output_index, content_index: 0 };
  return [
    event("response.output_item.added", { output_index, item: empty }),
    ...pieces.map((delta) => event("response.output_text.delta", { ...place, delta })),
    event("response.output_item.done", { output_index, item }),
  ];
}

function streamed(reply: Reply, entry: Entry): ServerEvent[] {
  const response = whole(reply, entry);
  const opening = { ...response, status: "in_progress", output: [], usage: null };
  return [
    event("response.created", { response: opening }),
    ...response.output.flatMap(itemEvents),
    event("response.completed", { response }),
  ];
}

export const openai: Format = {
  serves: (path) => path === "/v1/responses",
  parse,
  whole,
  streamed,
  error: (status, message) => ({ error: { ...ERRORS[status], message } }),
  reports: (usage, isFinished) => (isFinished ? usage : NO_USAGE),
};
