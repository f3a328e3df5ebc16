// The network between two machines: a TCP proxy on loopback that a test can slow down and break.
import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";

type Weather = "clear" | "black hole" | "cut";

/** One direction of a connection. ssh's own window bounds what can wait here. */
class Lane {
  readonly #waiting: { due: number; deliver: () => void }[] = [];
  #timer?: NodeJS.Timeout;

  constructor(private readonly isOpen: () => boolean) {}

  add(delayMs: number, deliver: () => void): void {
    this.#waiting.push({ due: performance.now() + delayMs, deliver });
    this.flush();
  }

  flush(): void {
    clearTimeout(this.#timer);
    while (this.#waiting[0] && this.isOpen()) {
      const early = this.#waiting[0].due - performance.now();
      if (early > 0) {
        this.#timer = setTimeout(() => this.flush(), early);
        return;
      }
      this.#waiting.shift()?.deliver();
    }
  }

  drop(): void {
    clearTimeout(this.#timer);
    this.#waiting.length = 0;
  }
}

interface Trap {
  isRequestSent: boolean;
  hasTakenEffect: () => boolean;
  spring: () => void;
}

export class Network {
  /** Every attempt, whether or not it got through. */
  connections = 0;
  /** As delivered: `sent` to the server, and `received` from it. */
  readonly bytes = { sent: 0, received: 0 };
  readonly #listener = createServer({ noDelay: true, allowHalfOpen: true });
  readonly #lanes = new Map<Socket, Lane>();
  #weather: Weather = "clear";
  #roundTripMs = 0;
  #trap?: Trap;

  private constructor(private readonly serverPort: number) {
    this.#listener.on("connection", (client) => this.#accept(client));
  }

  static async to(serverPort: number): Promise<Network> {
    const network = new Network(serverPort);
    await once(network.#listener.listen(0, "127.0.0.1"), "listening");
    return network;
  }

  get port(): number {
    return (this.#listener.address() as AddressInfo).port;
  }

  get openConnections(): number {
    return Math.ceil(this.#lanes.size / 2);
  }

  /** Half of it each way. */
  delay(roundTripMs: number): void {
    this.#roundTripMs = roundTripMs;
  }

  /** Nothing arrives, not even a close, and neither end is told. `restore` delivers it late. */
  blackHole(): void {
    this.#weather = "black hole";
  }

  /** Closes every connection, losing what is on its way, and each new one until `restore`. */
  cut(): void {
    this.#weather = "cut";
    for (const [socket, lane] of this.#lanes) {
      lane.drop();
      socket.destroy();
    }
    this.#lanes.clear();
  }

  /**
   * Acts just before delivering the reply to the client's next bytes, and resolves then. The bytes
   * are encrypted, so to aim at one call among several, say how to tell that it has taken effect.
   */
  beforeReply(act: () => void, hasTakenEffect = () => true): Promise<void> {
    return new Promise((resolve) => {
      this.#trap = { isRequestSent: false, hasTakenEffect, spring: () => resolve(act()) };
    });
  }

  cutBeforeReply(hasTakenEffect?: () => boolean): Promise<void> {
    return this.beforeReply(() => this.cut(), hasTakenEffect);
  }

  restore(): void {
    this.#weather = "clear";
    this.#trap = undefined;
    for (const lane of this.#lanes.values()) lane.flush();
  }

  async close(): Promise<void> {
    this.cut();
    await once(this.#listener.close(), "close");
  }

  #accept(client: Socket): void {
    this.connections += 1;
    if (this.#weather === "cut") return void client.destroy();
    const address = { port: this.serverPort, host: "127.0.0.1" };
    const server = connect({ ...address, noDelay: true, allowHalfOpen: true });
    this.#carry(client, server, (bytes) => {
      if (this.#trap) this.#trap.isRequestSent = true;
      this.bytes.sent += bytes.length;
      server.write(bytes);
    });
    this.#carry(server, client, (bytes) => {
      this.#springTrap();
      if (client.destroyed) return;
      this.bytes.received += bytes.length;
      client.write(bytes);
    });
  }

  #carry(from: Socket, to: Socket, deliver: (bytes: Buffer) => void): void {
    const lane = new Lane(() => this.#weather === "clear");
    const later = (action: () => void) => lane.add(this.#roundTripMs / 2, action);
    const hangUp = () => {
      to.destroySoon();
      this.#lanes.delete(from);
      from.destroy();
    };
    this.#lanes.set(from, lane);
    from.on("data", (bytes) => later(() => deliver(bytes)));
    for (const event of ["end", "error", "close"]) from.on(event, () => later(hangUp));
  }

  #springTrap(): void {
    const trap = this.#trap;
    if (!trap?.isRequestSent || !trap.hasTakenEffect()) return;
    this.#trap = undefined;
    trap.spring();
  }
}
