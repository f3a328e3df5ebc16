import { once } from "node:events";
import { createServer, request, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";

export interface Exchange {
  request: string;
  response: string;
}

/** Adds fields to requests, since so small a model needs steering. It changes no response. */
export class Proxy {
  readonly exchanges: Exchange[] = [];
  /** For the next request alone. */
  next: object | undefined;

  constructor(
    private readonly target: string,
    private readonly usual: object,
  ) {}

  /** Returns an address. A blind one passes on only calls, so the true window cannot be learnt. */
  async listen({ isBlind = false } = {}): Promise<string> {
    const http = createServer((incoming, outgoing) => {
      if (isBlind && incoming.method !== "POST") outgoing.writeHead(404).end();
      else void this.#pass(incoming, outgoing);
    });
    await once(http.listen(0, "127.0.0.1").unref(), "listening");
    return `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  }

  #steered(body: string): string {
    const fields = this.next ?? this.usual;
    this.next = undefined;
    return JSON.stringify({ ...fields, ...JSON.parse(body) });
  }

  async #pass(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const exchange = { request: await text(incoming), response: "" };
    const isCall = incoming.method === "POST";
    if (isCall) this.exchanges.push(exchange);
    const { "content-length": _, ...headers } = incoming.headers;
    const options = { method: incoming.method, headers, agent: false };
    request(`${this.target}${incoming.url}`, options, (response) => {
      outgoing.writeHead(response.statusCode ?? 502, response.headers);
      response.on("data", (chunk) => (exchange.response += chunk));
      pipeline(response, outgoing, () => {});
    })
      .on("error", () => outgoing.destroy())
      .end(isCall ? this.#steered(exchange.request) : undefined);
  }
}
