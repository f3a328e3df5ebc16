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
