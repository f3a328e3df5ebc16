// The core's API over its socket, for runs that make too many calls to start `berth` for each.
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { join } from "node:path";

import type { ApiError, Methods } from "../../ui/src/api/generated.ts";
import type { Sandbox } from "./sandbox.ts";
import { withinDeadline } from "./waiting.ts";

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M][0];
export type Reply<M extends Method> = Methods[M][1];

type Result = { Ok: unknown } | { Err: ApiError };
/** The answer to the greeting has no type. */
type Incoming = { type: "reply"; id: number; result: Result } | { type?: "event" | "fault" };

const HEADER_BYTES = 5;
const JSON_FRAME = 1;

/** A call that failed. Of the kind `disconnected`, it may or may not have been carried out. */
export class Refusal extends Error {
  constructor(
    readonly method: Method,
    readonly error: ApiError,
  ) {
    super(`${method}: ${error.message}\n${error.remedy}`);
  }
}

function frame(message: object): Buffer {
  const payload = Buffer.from(JSON.stringify(message));
  const header = Buffer.alloc(HEADER_BYTES, JSON_FRAME);
  header.writeUInt32BE(payload.length);
  return Buffer.concat([header, payload]);
}

class Connection {
  readonly #waiting = new Map<number, (result: Result) => void>();
  #unread = Buffer.alloc(0);
  #lastId = 0;

  constructor(
    readonly socket: Socket,
    env: Record<string, string>,
  ) {
    let message = "the core closed the connection";
    socket.on("data", (bytes) => this.#read(bytes));
    socket.on("error", (error) => (message = error.message));
    socket.on("close", () => {
      const Err: ApiError = { kind: "disconnected", message, remedy: "Try again." };
      for (const settle of this.#waiting.values()) settle({ Err });
    });
    socket.write(frame({ version: 1, purpose: { type: "api", env } }));
  }

  call(method: Method, params: unknown): Promise<Result> {
    const id = ++this.#lastId;
    this.socket.write(frame({ id, method, params }));
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  #read(bytes: Buffer): void {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    while (this.#unread.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + this.#unread.readUInt32BE();
      if (this.#unread.length < end) return;
      const message = JSON.parse(this.#unread.toString("utf8", HEADER_BYTES, end)) as Incoming;
      this.#unread = this.#unread.subarray(end);
      if (message.type !== "reply") continue;
      this.#waiting.get(message.id)?.(message.result);
      this.#waiting.delete(message.id);
    }
  }
}

/** Connects anew when the core has gone. It starts no core, and repeats no call. */
export class Api {
  #connection?: Connection;

  constructor(private readonly sandbox: Sandbox) {}

  async call<M extends Method>(method: M, params: Params<M>): Promise<Reply<M>> {
    const result = await withinDeadline(method, this.#connect().call(method, params));
    if ("Err" in result) throw new Refusal(method, result.Err);
    return result.Ok as Reply<M>;
  }

  async close(): Promise<void> {
    const socket = this.#connection?.socket;
    if (socket && !socket.destroyed) await once(socket.destroy(), "close");
  }

  #connect(): Connection {
    if (!this.#connection || this.#connection.socket.destroyed) {
      const socket = connect(join(this.sandbox.berthHome, "run", "core.sock"));
      this.#connection = new Connection(socket.unref(), this.sandbox.env);
    }
    return this.#connection;
  }
}
