// Stands in for a host of an old release: it holds the lock, takes the requests that the old host
// was seen to take, and says what that host said.
import { type ChildProcess, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";

import { query } from "../../e2e/harness/database.ts";
import { findProgram } from "../../e2e/harness/sandbox.ts";
import { Comparison } from "../comparing/differences.ts";
import type { Stage } from "./stage.ts";
import { databaseOf } from "./tables.ts";
import { channelOf, messageOf, type Passage, typeOf } from "./traffic.ts";
import { type Frame, Wire } from "./wire.ts";

/** On these, the host waits for a request after the greeting. */
const ASKED: unknown[] = ["control", "hook", "input", "loan"];
/** The control requests after which the program or the host does something. */
const ACTING: unknown[] = ["answer", "submit", "press", "stop"];

/** One recorded connection. */
interface Exchange {
  hello: Frame;
  request?: Passage;
  passages: Passage[];
}

export class OldHost {
  /** What it was sent and could not take. */
  readonly refused: string[] = [];
  readonly #server = createServer((socket) => void this.#serve(new Wire(socket))).unref();
  readonly #exchanges: Exchange[];
  /** The acting requests that have yet to come. What the old host said after one waits for it. */
  readonly #awaited: Set<Passage>;
  readonly #progress = new EventEmitter().setMaxListeners(0);
  #holder?: ChildProcess;

  constructor(
    private readonly stage: Stage,
    private readonly session: string,
    private readonly passages: Passage[],
  ) {
    const connections = new Set(passages.map(({ connection }) => connection));
    this.#exchanges = [...connections].flatMap((connection) => this.#exchangeOn(connection));
    const requests = this.#exchanges.flatMap(({ request }) => request ?? []);
    this.#awaited = new Set(requests.filter((request) => this.#isActing(request)));
  }

  get unheard(): (Frame | null)[] {
    return [...this.#awaited].map(({ frame }) => frame);
  }

  /** The recorded pids may be another program's here, so those of the lock's holder take their place. */
  async start(): Promise<void> {
    const { sandbox } = this.stage;
    const folder = this.stage.sessionFolder(this.session);
    const args = ["--no-fork", join(folder, "host.lock"), "sh", "-c", "echo held; read line"];
    const holder = spawn(findProgram("flock"), args, { env: sandbox.env });
    this.#holder = holder;
    await once(holder.stdout, "data");
    writeFileSync(join(folder, "host.json"), JSON.stringify(this.#started));
    const pids = `pid = ${holder.pid}, host_pid = ${holder.pid}`;
    const sql = `UPDATE sessions SET ${pids} WHERE id = '${this.session}'`;
    await query(sandbox, databaseOf(sandbox), sql, "write");
    await once(this.#server.listen(join(folder, "host.sock")), "listening");
  }

  get #started() {
    const pid = this.#holder?.pid ?? 0;
    return { pid, host_pid: pid };
  }

  #exchangeOn(connection: number): Exchange[] {
    const passages = this.passages.filter((passage) => passage.connection === connection);
    const [hello, request] = passages.filter(({ from }) => from === "client");
    if (!hello?.frame) return [];
    const isAsked = ASKED.includes(channelOf(passages, connection));
    return [{ hello: hello.frame, request: isAsked ? request : undefined, passages }];
  }

  #isActing({ connection, frame }: Passage): boolean {
    const channel = channelOf(this.passages, connection);
    return channel !== "control" || ACTING.includes(messageOf(frame).type);
  }

  #isDue(passage: Passage): boolean {
    const before = this.passages.slice(0, this.passages.indexOf(passage));
    return !before.some((earlier) => this.#awaited.has(earlier));
  }

  async #serve(wire: Wire): Promise<void> {
    const hello = await wire.next();
    if (!hello) return;
    const greeted = this.#exchanges.filter((it) => this.#takes(it.hello, hello));
    const [first] = greeted;
    if (!first) return this.#refuse(wire, hello);
    const { Ok } = messageOf(first.passages.find(({ from }) => from === "server")?.frame);
    wire.send({ message: { Ok: { ...(Ok as object), started: this.#started } } });
    if (!first.request) return this.#answer(wire, first);
    const request = await wire.next();
    if (!request) return;
    const exchange = this.#choose(greeted, request);
    return exchange ? this.#answer(wire, exchange) : this.#refuse(wire, request);
  }

  /** The next that acts, or else the latest answer that is due. */
  #choose(greeted: Exchange[], frame: Frame): Exchange | undefined {
    const fits = ({ request }: Exchange) => request?.frame && this.#takes(request.frame, frame);
    const isNext = ({ request }: Exchange) => request && this.#awaited.has(request);
    const isDue = ({ request }: Exchange) => request && this.#isDue(request);
    return (
      greeted.find((it) => isNext(it) && fits(it)) ??
      greeted.findLast((it) => isDue(it) && fits(it)) ??
      greeted.find(fits)
    );
  }

  /** An old host passes over a field that it does not know, and needs those that it was sent. */
  #takes(recorded: Frame, today: Frame): boolean {
    const comparison = new Comparison("settled", this.stage.names);
    return comparison.differences("request", recorded, this.stage.movedOut(today)).length === 0;
  }

  #refuse(wire: Wire, frame: Frame): void {
    this.refused.push(JSON.stringify(frame));
    const message = `the old host was never sent ${JSON.stringify(frame)}`;
    wire.send({ message: { Err: { kind: "protocol", message, remedy: "" } } });
    wire.socket.end();
  }

  async #answer(wire: Wire, { request, passages }: Exchange): Promise<void> {
    if (request) this.#awaited.delete(request);
    this.#progress.emit("heard");
    for (const passage of passages.filter(({ from }) => from === "server").slice(1)) {
      while (!this.#isDue(passage)) await once(this.#progress, "heard");
      if (!passage.frame) break;
      wire.send(this.#asOfNow(passage.frame));
      if (isLastEntry(passage.frame)) this.#exit();
    }
    wire.socket.end();
  }

  /** The core counts its delays from an entry's time. */
  #asOfNow(recorded: Frame): Frame {
    const frame = this.stage.movedIn(this.stage.names.translate(recorded));
    const message = messageOf(frame);
    return "at" in message ? { message: { ...message, at: this.stage.now() } } : frame;
  }

  #exit(): void {
    this.#server.close();
    this.#holder?.stdin?.end();
  }
}

function isLastEntry(frame: Frame): boolean {
  return typeOf(messageOf(frame).event) === "closed";
}
