// Frames on a socket, of either protocol and in either direction.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { connect, type Socket } from "node:net";

import { withinDeadline } from "../../e2e/harness/waiting.ts";
import type { Json } from "../comparing/json.ts";

/** Raw bytes are kept as Latin-1, which loses none and leaves most of them readable. */
export type Frame = { message: Json } | { bytes: string };

const HEADER_BYTES = 5;
const [MESSAGE, BYTES] = [1, 2];

export class Wire {
  readonly #frames: Frame[] = [];
  readonly #changes = new EventEmitter();
  #unread = Buffer.alloc(0);

  constructor(readonly socket: Socket) {
    socket.on("data", (bytes) => this.#read(bytes));
    // The close follows, which is all that a peer learns too.
    socket.on("error", () => {});
    socket.on("close", () => this.#changes.emit("change"));
  }

  static to(path: string): Wire {
    return new Wire(connect(path));
  }

  send(frame: Frame): void {
    const [kind, payload] =
      "bytes" in frame
        ? [BYTES, Buffer.from(frame.bytes, "latin1")]
        : [MESSAGE, Buffer.from(JSON.stringify(frame.message))];
    const header = Buffer.alloc(HEADER_BYTES, kind);
    header.writeUInt32BE(payload.length);
    this.socket.write(Buffer.concat([header, payload]));
  }

  /** Undefined once the peer has hung up. */
  async next(): Promise<Frame | undefined> {
    while (this.#frames.length === 0 && !this.socket.closed) await once(this.#changes, "change");
    return this.#frames.shift();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Frame> {
    for (let frame = await this.next(); frame; frame = await this.next()) yield frame;
  }

  async message(): Promise<Json> {
    const frame = await withinDeadline("Waiting for a message", this.next());
    assert.ok(frame && "message" in frame, `a message was due, and not ${JSON.stringify(frame)}`);
    return frame.message;
  }

  ask(message: Json): Promise<Json> {
    this.send({ message });
    return this.message();
  }

  #read(bytes: Buffer): void {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    while (this.#unread.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + this.#unread.readUInt32BE();
      if (this.#unread.length < end) break;
      const payload = this.#unread.subarray(HEADER_BYTES, end);
      this.#frames.push(
        this.#unread[HEADER_BYTES - 1] === BYTES
          ? { bytes: payload.toString("latin1") }
          : { message: JSON.parse(payload.toString()) as Json },
      );
      this.#unread = this.#unread.subarray(end);
    }
    this.#changes.emit("change");
  }
}
