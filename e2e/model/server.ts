import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

import { anthropic } from "./anthropic.ts";
import type { Format, ServerEvent } from "./format.ts";
import { gemini } from "./gemini.ts";
import { Ledger, usageOfCall, type Entry } from "./ledger.ts";
import { openai } from "./openai.ts";
import {
  nextReply,
  type Author,
  type Message,
  type ModelRequest,
  type Reply,
  type Turn,
} from "./script.ts";

/** The server takes any key, but an agent will not start without one. */
export const DUMMY_KEY = "dummy-key-for-the-scripted-server";

const FORMATS: Format[] = [anthropic, openai, gemini];
export const LISTED_MODEL = "claude-sonnet-4-6";
/** Serves as Anthropic's answer for one model, and as its list. */
const CATALOGUE = { max_input_tokens: 200_000, max_tokens: 64_000, data: [{ id: LISTED_MODEL }] };
const SIDE_REPLY: Reply = { text: '{"title":"Scripted session"}' };

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function sendEvents(response: ServerResponse, events: ServerEvent[]): void {
  for (const { name, data } of events) {
    response.write(`${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(data)}\n\n`);
  }
}

/** Codex and Claude Code would change their ways by what it says, so only Berth's agent is told. */
function isCatalogueRequest({ headers }: IncomingMessage, path: string): boolean {
  return path.startsWith("/v1/models") && headers["user-agent"]?.startsWith("berth/") === true;
}

function finish(entry: Entry, format: Format, { usage }: Reply): void {
  entry.usage = format.reports(usage ?? usageOfCall(entry.number), true);
  entry.isFinished = true;
}

/** A model provider on loopback that plays a script. */
export class ModelServer {
  readonly ledger = new Ledger();
  /** Why each refused request was refused. A test expects none. */
  readonly refusals: string[] = [];
  /** The replies that an agent is waiting for right now, whole or in part. */
  readonly held: Reply[] = [];
  /** Each call of a turn, in the order in which they came. */
  readonly calls: ModelRequest[] = [];
  /** Is given the body of each call, side calls too, as it was sent. */
  onBody: (body: Buffer) => void = () => {};
  readonly #http = createServer((request, response) => void this.#answer(request, response));

  private constructor(private readonly script: Turn[] | Author) {}

  static async start(script: Turn[] | Author): Promise<ModelServer> {
    const server = new ModelServer(script);
    await once(server.#http.listen(0, "127.0.0.1"), "listening");
    return server;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#http.address() as AddressInfo).port}`;
  }

  get conversations(): Message[][] {
    return this.calls.map(({ messages }) => messages);
  }

  /** Lets the process end while it listens. */
  unref(): void {
    this.#http.unref();
  }

  async close(): Promise<void> {
    const closed = once(this.#http.close(), "close");
    this.#http.closeAllConnections();
    await closed;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = new URL(request.url ?? "/", "http://127.0.0.1").pathname;
    if (isCatalogueRequest(request, path)) return sendJson(response, 200, CATALOGUE);
    const format = FORMATS.find(({ serves }) => serves(path));
    if (!format) return sendJson(response, 404, { error: `nothing is served at ${path}` });
    try {
      const body = await buffer(request);
      this.onBody(body);
      await this.#play(format, JSON.parse(body.toString()), path, response);
    } catch (error) {
      this.refusals.push(String(error));
      sendJson(response, 400, format.error(400, String(error)));
    }
  }

  async #play(format: Format, body: unknown, path: string, response: ServerResponse) {
    const call = format.parse(body, path);
    const { model, stream, isTurn, messages } = call;
    const reply = isTurn ? this.#replyTo(call, body) : SIDE_REPLY;
    if (!reply) throw new Error(`the script has no reply to: ${messages.at(-1)?.text.slice(-200)}`);
    if (isTurn) this.calls.push(call);
    await this.#hold(reply, reply.after, response);
    // A client that gave up was served nothing.
    if (response.destroyed) return;
    if (reply.error) {
      const failure = format.error(reply.error, `Scripted error ${reply.error}`);
      return sendJson(response, reply.error, failure);
    }
    const entry = this.ledger.open(model, isTurn ? "turn" : "side");
    if (stream) return this.#stream(format, reply, entry, response);
    // Claude Code asks again for a cut reply, without streaming.
    if (reply.cut) return void response.destroy();
    finish(entry, format, reply);
    sendJson(response, 200, format.whole(reply, entry));
  }

  #replyTo(call: ModelRequest, body: unknown): Reply | undefined {
    const { script } = this;
    return Array.isArray(script) ? nextReply(script, call.messages) : script(call, body);
  }

  async #stream(format: Format, reply: Reply, entry: Entry, response: ServerResponse) {
    const usage = reply.usage ?? usageOfCall(entry.number);
    const events = format.streamed(reply, { ...entry, usage: format.reports(usage, true) });
    const half = Math.floor(events.length / 2);
    response.writeHead(200, { "content-type": "text/event-stream" });
    sendEvents(response, events.slice(0, half));
    entry.usage = format.reports(usage, false);
    await this.#hold(reply, reply.halfwayUntil, response);
    if (response.destroyed) return;
    // Ending the socket sends what has been written, and not the last chunk that HTTP requires.
    if (reply.cut) return void response.socket?.end();
    finish(entry, format, reply);
    sendEvents(response, events.slice(half));
    response.end();
  }

  async #hold(reply: Reply, until: Promise<unknown> | undefined, response: ServerResponse) {
    if (!until) return;
    this.held.push(reply);
    await Promise.race([until, once(response, "close")]);
    this.held.splice(this.held.indexOf(reply), 1);
  }
}
