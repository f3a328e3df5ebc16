// Conversations as Claude Code records them.
import { randomUUID } from "node:crypto";

import { logOfLines, seededRandom } from "../build-log.ts";

const DAY_MS = 86_400_000;
const MODELS = ["claude-sonnet-4-5", "claude-haiku-4-5", "claude-opus-4-5"];
const RESULTS = Array.from({ length: 200 }, (_, index) => logOfLines(index + 1));

/** Writes transcripts, and counts what is in them. */
export class Transcripts {
  calls = 0;
  tokens = 0;
  readonly #random = seededRandom();

  /** With `results`, each call is followed by its tool's output, which is most of a real file. */
  conversation(cwd: string, daysAgo: number, calls: number, { results = false } = {}) {
    const sessionId = randomUUID();
    const timestamp = new Date(Date.now() - daysAgo * DAY_MS).toISOString();
    const model = MODELS[this.#random(MODELS.length)];
    const common = { timestamp, userType: "external", cwd, sessionId, version: "2.1.358" };
    const records = Array.from({ length: calls }, () => [
      ...this.#call(model),
      ...(results ? [this.#result()] : []),
    ]);
    const line = (record: object) =>
      `${JSON.stringify({ isSidechain: false, ...record, uuid: randomUUID(), ...common })}\n`;
    return { name: `${sessionId}.jsonl`, text: records.flat().map(line).join("") };
  }

  /** One line for each block of the reply, each with the whole usage. */
  #call(model: string | undefined): object[] {
    const usage = {
      input_tokens: 1 + this.#random(200),
      cache_creation_input_tokens: this.#random(5000),
      cache_read_input_tokens: this.#random(150_000),
      output_tokens: 1 + this.#random(2000),
    };
    this.calls += 1;
    this.tokens += Object.values(usage).reduce((sum, count) => sum + count);
    const [id, requestId] = [`msg_${randomUUID()}`, `req_${randomUUID()}`];
    const blocks = [
      { type: "text", text: "I will run the tests again, to see whether that has mended them." },
      { type: "tool_use", id: `toolu_${this.calls}`, name: "Bash", input: { command: "npm test" } },
    ];
    return blocks.map((block) => ({
      message: { id, type: "message", role: "assistant", model, content: [block], usage },
      requestId,
      type: "assistant",
    }));
  }

  #result(): object {
    const stdout = RESULTS[this.#random(RESULTS.length)];
    const content = [{ tool_use_id: `toolu_${this.calls}`, type: "tool_result", content: stdout }];
    return { type: "user", message: { role: "user", content }, toolUseResult: { stdout } };
  }
}
