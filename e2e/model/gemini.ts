// The Gemini API's format.
import * as v from "valibot";

import { inPieces, type Format, type ServerEvent } from "./format.ts";
import { NO_USAGE, reasoningIn, type Entry, type Usage } from "./ledger.ts";
import type { ErrorStatus, Message, ModelRequest, Reply } from "./script.ts";

const PATH = /^\/v1beta\/models\/(?<model>[^:]+):(?<method>generateContent|streamGenerateContent)$/;

const WirePart = v.object({
  text: v.optional(v.string(), ""),
  functionResponse: v.optional(v.object({ response: v.optional(v.looseObject({})) })),
});

const WireContent = v.object({
  role: v.string(),
  parts: v.array(WirePart),
});

const WireRequest = v.object({
  tools: v.optional(v.array(v.unknown()), []),
  contents: v.array(WireContent),
});

const ERROR_STATUSES: Record<ErrorStatus, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  429: "RESOURCE_EXHAUSTED",
  500: "INTERNAL",
};

function toMessage({ role, parts }: v.InferOutput<typeof WireContent>): Message {
  const text = parts.map((part) => part.text).join("\n");
  const response = parts.find((part) => part.functionResponse)?.functionResponse?.response;
  const result = response && Object.values(response).join("\n");
  return { role: role === "model" ? "assistant" : "user", text, result };
}

function parse(body: unknown, path: string): ModelRequest {
  const { tools, contents } = v.parse(WireRequest, body);
  const { model = "", method } = PATH.exec(path)?.groups ?? {};
  const stream = method === "streamGenerateContent";
  return { model, stream, tools, isTurn: tools.length > 0, messages: contents.map(toMessage) };
}

/** The prompt's count includes the cached tokens, and the answer's leaves out the reasoning. */
function wireUsage(usage: Usage) {
  const promptTokenCount = usage.input + usage.cacheRead;
  return {
    promptTokenCount,
    cachedContentTokenCount: usage.cacheRead,
    candidatesTokenCount: usage.output - reasoningIn(usage),
    thoughtsTokenCount: reasoningIn(usage),
    totalTokenCount: promptTokenCount + usage.output,
  };
}

function toParts(texts: string[], tool: Reply["tool"]): object[] {
  const calls = tool ? [{ functionCall: { name: tool.name, args: tool.input } }] : [];
  return [...texts.map((text) => ({ text })), ...calls];
}

function chunk(parts: object[], { number, model, usage }: Entry, isLast: boolean) {
  const content = { role: "model", parts };
  return {
    responseId: `scripted_${number}`,
    modelVersion: model,
    candidates: [{ index: 0, content, finishReason: isLast ? "STOP" : undefined }],
    usageMetadata: isLast ? wireUsage(usage) : undefined,
  };
}

function streamed({ text = "", tool }: Reply, entry: Entry): ServerEvent[] {
  const parts = toParts(inPieces(text), tool);
  return parts.map((part, index) => ({ data: chunk([part], entry, index === parts.length - 1) }));
}

export const gemini: Format = {
  serves: (path) => PATH.test(path),
  parse,
  whole: ({ text, tool }, entry) => chunk(toParts(text ? [text] : [], tool), entry, true),
  streamed,
  error: (code, message) => ({ error: { code, status: ERROR_STATUSES[code], message } }),
  // Its cache is written at no charge, and with no count.
  reports: (usage, isFinished) => (isFinished ? { ...usage, cacheWrite: 0 } : NO_USAGE),
};
