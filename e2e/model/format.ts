import type { Entry } from "./ledger.ts";
import type { ModelRequest, Reply } from "./script.ts";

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
  error: (message: string) => unknown;
}

/** An event whose data repeats its name as `type`. */
export function event(type: string, fields: object = {}): ServerEvent {
  return { name: type, data: { type, ...fields } };
}

export function inPieces(text: string): string[] {
  return text.match(/.{1,24}/gsu) ?? [];
}

/** For a format that cannot call tools: a script that asks for one fails, and is not cut short. */
export function onlyText({ text = "", tool }: Reply): string {
  if (tool) throw new Error(`this format has no tool calls, and the script calls ${tool.name}`);
  return text;
}
