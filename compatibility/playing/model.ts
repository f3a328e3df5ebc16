// The model of Berth's own agent. Its replies are in the recording.
import assert from "node:assert/strict";

import type { Usage } from "../../e2e/model/ledger.ts";
import type { ToolCall } from "../../e2e/model/script.ts";
import { ModelServer } from "../../e2e/model/server.ts";

/** Its address in every recording. */
export const MODEL_URL = "http://model.invalid";
export const KEY_VARIABLE = "MODEL_KEY";

export interface RecordedReply {
  text?: string;
  tool?: ToolCall;
  usage: Usage;
}

export class Model {
  #server?: ModelServer;
  #replies: RecordedReply[] = [];
  #lastRequest = "";

  get url(): string {
    return this.#server?.url ?? MODEL_URL;
  }

  /** Gives these to the next requests, whatever they say. */
  async serve(replies: RecordedReply[]): Promise<void> {
    this.#replies = [...replies];
    this.#server ??= await ModelServer.start((_, body) => {
      this.#lastRequest = JSON.stringify(body);
      return this.#replies.shift() ?? assert.fail("the recording has no more replies");
    });
  }

  /** Those of the phrases that were in the last request. */
  heard(phrases: string[]): string[] {
    return phrases.filter((phrase) => this.#lastRequest.includes(phrase));
  }

  async close(): Promise<void> {
    await this.#server?.close();
  }
}
