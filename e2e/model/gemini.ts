// The Gemini API's format, for turns of text.
import * as v from "valibot";

import { inPieces, onlyText, type Format, type ServerEvent } from "./format.ts";
import type { Entry, Usage } from "./ledger.ts";
import type { Message, ModelRequest, Reply } from "./script.ts";

const PATH = /^\/v1beta\/models\/(?<model>[^:]+):(?<method>generateContent|streamGenerateContent)$/;

const WireContent = v.object({
  role: v.string(),
  parts: v.array(v.object({ text: v.optional(v.string(), "") })),
});

const WireRequest = v.object({
  tools: v.optional(v.array(v.unknown()), []),
  contents: v.array(WireContent),
});

function toMessage({ role, parts }: v.InferOutput<typeof WireContent>): Message {
  const text = parts.map((part) => part.text).join("\n");
  return { role: role === "model" ? "assistant" : "user", text };
}

function parse(body: unknown, path: string): ModelRequest {
  const { tools, contents } = v.parse(WireRequest, body);
  const { model = "", method } = PATH.exec(path)?.groups ?? {};
  const stream = method === "streamGenerateContent";
  return { model, stream, offersTools: tools.length > 0, messages: contents.map(toMessage) };
}

/** The prompt's count includes the cached tokens, and writes to the cache are not told apart. */
function wireUsage({ input, cacheRead, cacheWrite, output }: Usage) {
  const promptTokenCount = input + cacheRead + cacheWrite;
  return {
    promptTokenCount,
    cachedContentTokenCount: cacheRead,
    candidatesTokenCount: output,
    totalTokenCount: promptTokenCount + output,
  };
}

function chunk(text: string, { number, model, usage }: Entry, isLast: boolean) {
  const content = { role: "model", parts: [{ text }] };
  return {
    responseId: `scripted_${number}`,
    modelVersion: model,
    candidates: [{ index: 0, content, finishReason: isLast ? "STOP" : undefined }],
    usageMetadata: isLast ? wireUsage(usage) : undefined,
  };
}

function streamed(reply: Reply, entry: Entry): ServerEvent[] {
  const pieces = inPieces(onlyText(reply));
  return pieces.map((text, index) => ({ data: chunk(text, entry, index === pieces.length - 1) }));
}

export const gemini: Format = {
  serves: (path) => PATH.test(path),
  parse,
  whole: (reply, entry) => chunk(onlyText(reply), entry, true),
  streamed,
  error: (message) => ({ error: { code: 400, status: "INVALID_ARGUMENT", message } }),
};
