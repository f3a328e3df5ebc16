import * as v from "valibot";

import type { Entry, Usage } from "./ledger.ts";
import type { ErrorStatus, ModelRequest, Reply } from "./script.ts";

export interface ServerEvent {
  name?: string;
  data: unknown;
}

/** One provider's wire format. */
export interface Format {
  serves: (path: string) => boolean;
  /** Throws if the body is not a request in this format. */
  parse: (body: unknown, path: string) => ModelRequest;
  whole: (reply: Reply, entry: Entry) => unknown;
  streamed: (reply: Reply, entry: Entry) => ServerEvent[];
  error: (status: ErrorStatus, message: string) => unknown;
  /** What the provider reports of a call's tokens: by its end, or halfway through its stream. */
  reports: (usage: Usage, isFinished: boolean) => Usage;
}

/** An event whose data repeats its name as `type`. */
export function event(type: string, fields: object = {}): ServerEvent {
  return { name: type, data: { type, ...fields } };
}

/** A tool's result, which is a text or a list of parts. */
export const WireResult = v.union([
  v.string(),
  v.pipe(
    v.array(v.object({ text: v.optional(v.string(), "") })),
    v.transform((parts) => parts.map(({ text }) => text).join("\n")),
  ),
]);

export function inPieces(text: string): string[] {
  return text.match(/.{1,24}/gsu) ?? [];
}
