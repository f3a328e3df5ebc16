import assert from "node:assert/strict";

import { isObject, type Json, type JsonObject } from "../comparing/json.ts";
import { Wire } from "./wire.ts";

/** One connection to the core's API, with one call at a time. */
export class Conversation {
  readonly wire: Wire;
  readonly #events = new Map<string, Json>();

  constructor(socket: string) {
    this.wire = Wire.to(socket);
  }

  /** Each different event that has come before the latest reply. */
  get events(): Json[] {
    return [...this.#events.values()];
  }

  /** Answers with the reply's `result`. */
  async call(frame: JsonObject): Promise<Json> {
    this.wire.send({ message: frame });
    for (;;) {
      const incoming = await this.wire.message();
      assert.ok(isObject(incoming) && incoming.type !== "fault", JSON.stringify(incoming));
      if (incoming.type === "event") this.#events.set(JSON.stringify(incoming), incoming);
      if (incoming.type === "reply" && incoming.id === frame.id) return incoming.result ?? null;
    }
  }
}
