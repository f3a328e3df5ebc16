// Sends an old client's frames to today's host, and waits wherever the old host had answered.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";

import { type IPty, spawn } from "@lydell/node-pty";

import { withinDeadline } from "../../e2e/harness/waiting.ts";
import { Comparison } from "../comparing/differences.ts";
import { type Json, type JsonObject, rewritten } from "../comparing/json.ts";
import { linesOf, SIZE } from "./screen.ts";
import type { Stage } from "./stage.ts";
import { channelOf, messageOf, type Passage, typeOf } from "./traffic.ts";
import { type Frame, Wire } from "./wire.ts";

/** These depend on how fast the output comes. */
const OF_PACE: unknown[] = ["active", "quiet"];
const ENTRY_NUMBER = /(?<="(?:entry|after|since|through)":)\d+/g;

export class OldClient {
  readonly #wires = new Map<number, Wire>();
  readonly #received = new Map<number, Frame[]>();
  /** Today's journal may have entries that the old one had not. */
  readonly #numbers = new Map<string, string>();
  readonly #terminal: IPty;

  constructor(
    private readonly stage: Stage,
    private readonly session: string,
    private readonly passages: Passage[],
  ) {
    this.#terminal = spawn("sleep", ["9999"], { ...SIZE, env: stage.sandbox.env });
  }

  async play(): Promise<void> {
    for (const { connection, from, frame } of this.passages) {
      if (from === "client") this.#send(connection, frame);
      else if (frame && "message" in frame) await this.#expect(connection, frame);
    }
    for (const [connection, frames] of this.#received) {
      const recorded = this.passages.filter((it) => it.connection === connection);
      const drawn = recorded.flatMap(({ from, frame }) =>
        from === "server" && frame ? [frame] : [],
      );
      assert.deepEqual(await linesOf(frames), await linesOf(drawn), "a viewer sees other text");
    }
    this.#terminal.kill();
  }

  #send(connection: number, recorded: Frame | null): void {
    if (!this.#wires.has(connection)) {
      const folder = this.stage.sessionFolder(this.stage.names.translate(this.session));
      this.#wires.set(connection, Wire.to(join(folder, "host.sock")));
      this.#received.set(connection, []);
    }
    const wire = this.#wires.get(connection);
    if (!recorded) return void wire?.socket.end();
    const frame = this.#renumbered(this.stage.movedIn(this.stage.names.translate(recorded)));
    wire?.send("identity" in messageOf(frame) ? { message: this.#lentDevice() } : frame);
  }

  /** The recorded terminal is gone, so one of this run's is lent in its place. */
  #lentDevice(): JsonObject {
    const path = (this.#terminal as IPty & { ptsName: string }).ptsName;
    const { rdev, ctimeNs } = statSync(path, { bigint: true });
    const changed_at = [Number(ctimeNs / 1_000_000_000n), Number(ctimeNs % 1_000_000_000n)];
    return { path, identity: { device: Number(rdev), changed_at } };
  }

  #renumbered(frame: Frame): Frame {
    const now = (number: string) => this.#numbers.get(number) ?? number;
    return rewritten(frame, (text) => text.replace(ENTRY_NUMBER, now));
  }

  async #expect(connection: number, frame: Frame): Promise<void> {
    const { number, ...recorded } = messageOf(this.#renumbered(frame));
    if (OF_PACE.includes(typeOf(recorded.event))) return;
    const place = `host ${JSON.stringify(channelOf(this.passages, connection))}`;
    const awaited = `On ${place}, ${JSON.stringify(recorded)}`;
    const today = await withinDeadline(awaited, this.#nextLike(connection, recorded));
    assert.ok(today, `${awaited} never came`);
    new Comparison("settled", this.stage.names).assertContains(place, recorded, today);
    if (typeof number !== "number") return;
    assert.equal(typeof today.number, "number");
    this.#numbers.set(String(number), JSON.stringify(today.number));
  }

  /** An old client passes over a type that it does not know, and so does this. */
  async #nextLike(connection: number, recorded: JsonObject): Promise<JsonObject | undefined> {
    const kindOf = (message: JsonObject): Json | undefined => typeOf(message.event ?? message);
    for await (const frame of this.#wires.get(connection) ?? []) {
      this.#received.get(connection)?.push(frame);
      const today = this.stage.movedOut(messageOf(frame));
      if ("message" in frame && kindOf(today) === kindOf(recorded)) return today;
    }
    return undefined;
  }
}
