// The Anthropic Messages format.
import * as v from "valibot";

import { event, inPieces, WireResult, type Format, type ServerEvent } from "./format.ts";
import type { Entry, Usage } from "./ledger.ts";
import type { ErrorStatus, Message, ModelRequest, Reply } from "./script.ts";

const WireBlock = v.object({
  type: v.string(),
  text: v.optional(v.string(), ""),
  content: v.optional(WireResult),
});

const WireMessage = v.object({
  role: v.string(),
  content: v.union([v.string(), v.array(WireBlock)]),
});

const WireRequest = v.object({
  model: v.string(),
  stream: v.optional(v.boolean(), false),
  tools: v.optional(v.array(v.unknown()), []),
  messages: v.array(WireMessage),
});

type Block =
  | { type: "text"; text: string }
  | { type: "tool_use"; id: string; name: string; input: unknown };

const ERROR_TYPES: Record<ErrorStatus, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  500: "api_error",
};

/** One for each block, since a denied tool's result and the next prompt share a message. */
function toMessages({ role, content }: v.InferOutput<typeof WireMessage>): Message[] {
  const blocks: v.InferOutput<typeof WireBlock>[] =
    typeof content === "string" ? [{ type: "text", text: content }] : content;
  return blocks.map(({ type, text, content: result }) => {
    if (role === "assistant") return { role, text };
    // A subagent's result is dressed as a reminder, and starts a turn as a prompt does.
    if (text.includes("<task-id>")) return { role: "user", text };
    const isPrompt = role === "user" && type === "text" && !text.startsWith("<system-reminder>");
    return { role: isPrompt ? "user" : "tool", text, result };
  });
}

function parse(body: unknown): ModelRequest {
  const { model, stream, tools, messages } = v.parse(WireRequest, body);
  return { model, stream, tools, isTurn: tools.length > 0, messages: messages.flatMap(toMessages) };
}

function wireUsage(usage: Usage) {
  const forAnHour = Math.floor(usage.cacheWrite / 3);
  return {
    input_tokens: usage.input,
    cache_read_input_tokens: usage.cacheRead,
    cache_creation_input_tokens: usage.cacheWrite,
    cache_creation: {
      ephemeral_1h_input_tokens: forAnHour,
      ephemeral_5m_input_tokens: usage.cacheWrite - forAnHour,
    },
    output_tokens: usage.output,
  };
}

function whole({ text, tool }: Reply, { number, model, usage }: Entry) {
  const content: Block[] = [];
  if (text) content.push({ type: "text", text });
  if (tool) content.push({ type: "tool_use", id: `toolu_scripted_${number}`, ...tool });
  return {
    id: `msg_scripted_${number}`,
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason: tool ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: wireUsage(usage),
  };
}

function blockEvents(block: Block, index: number): ServerEvent[] {
  const empty = block.type === "text" ? { ...block, text: "" } : { ...block, input: {} };
  const deltas =
    block.type === "text"
      ? inPieces(block.text).map((text) => ({ type: "text_delta", text }))
      : inPieces(JSON.stringify(block.input)).map((partial_json) => ({
          type: "input_json_delta",
          partial_json,
        }));
  return [
    event("content_block_start", { index, content_block: empty }),
    ...deltas.map((delta) => event("content_block_delta", { index, delta })),
    event("content_block_stop", { index }),
  ];
}

/** As from the real service, the output count is final only in `message_delta`. */
function streamed(reply: Reply, entry: Entry): ServerEvent[] {
  const { content, stop_reason, usage, ...head } = whole(reply, entry);
  const opening = {
    ...head,
    content: [],
    stop_reason: null,
    usage: { ...usage, output_tokens: 1 },
  };
  return [
    event("message_start", { message: opening }),
    ...content.flatMap(blockEvents),
    event("message_delta", { delta: { stop_reason, stop_sequence: null }, usage }),
    event("message_stop"),
  ];
}

export const anthropic: Format = {
  serves: (path) => path === "/v1/messages",
  parse,
  whole,
  streamed,
  error: (status, message) => ({ type: "error", error: { type: ERROR_TYPES[status], message } }),
  reports: (usage, isFinished) => (isFinished ? usage : { ...usage, output: 1 }),
};
