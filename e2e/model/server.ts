import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

import { anthropic } from "./anthropic.ts";
import type { Format, ServerEvent } from "./format.ts";
import { gemini } from "./gemini.ts";
import { Ledger } from "./ledger.ts";
import { openai } from "./openai.ts";
import { nextReply, type Reply, type Turn } from "./script.ts";

/** The server takes any key, but an agent will not start without one. */
export const DUMMY_KEY = "dummy-key-for-the-scripted-server";

const FORMATS: Format[] = [anthropic, openai, gemini];
const SIDE_REPLY: Reply = { text: '{"title":"Scripted session"}' };

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function sendEvents(response: ServerResponse, events: ServerEvent[]): void {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const { name, data } of events) {
    response.write(`${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(data)}\n\n`);
  }
  response.end();
}

/** A model provider on loopback that plays a script. */
export class ModelServer {
  readonly ledger = new Ledger();
  /** Why each refused request was refused. A test expects none. */
  readonly refusals: string[] = [];
  /** The replies that an agent is waiting for right now. */
  readonly held: Reply[] = [];
  readonly #http = createServer((request, response) => void this.#answer(request, response));

  private constructor(private readonly script: Turn[]) {}

  static async start(script: Turn[]): Promise<ModelServer> {
    const server = new ModelServer(script);
    await once(server.#http.listen(0, "127.0.0.1"), "listening");
    return server;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#http.address() as AddressInfo).port}`;
  }

  async close(): Promise<void> {
    const closed = once(this.#http.close(), "close");
    this.#http.closeAllConnections();
    await closed;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = new URL(request.url ?? "/", "http://127.0.0.1").pathname;
    const format = FORMATS.find(({ serves }) => serves(path));
    if (!format) return sendJson(response, 404, { error: `nothing is served at ${path}` });
    try {
      await this.#play(format, await json(request), path, response);
    } catch (error) {
      this.refusals.push(String(error));
      sendJson(response, 400, format.error(String(error)));
    }
  }

  async #play(format: Format, body: unknown, path: string, response: ServerResponse) {
    const { model, stream, offersTools, messages } = format.parse(body, path);
    const reply = offersTools ? nextReply(this.script, messages) : SIDE_REPLY;
    if (!reply) throw new Error(`the script has no reply to: ${messages.at(-1)?.text.slice(-200)}`);
    this.held.push(reply);
    await reply.after;
    this.held.splice(this.held.indexOf(reply), 1);
    // A client that gave up was served nothing.
    if (response.destroyed) return;
    const entry = this.ledger.record(model, offersTools ? "turn" : "side");
    if (stream) sendEvents(response, format.streamed(reply, entry));
    else sendJson(response, 200, format.whole(reply, entry));
  }
}
