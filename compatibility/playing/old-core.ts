// Stands in for a running core of an old release, and its supervisor. All that it does is make way.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";

import { Comparison } from "../comparing/differences.ts";
import type { JsonObject } from "../comparing/json.ts";
import type { Stage } from "./stage.ts";
import { messageOf, typeOf } from "./traffic.ts";
import { Wire } from "./wire.ts";

export interface Succession {
  request: JsonObject;
  welcome: JsonObject;
  answer: JsonObject;
  /** The file in which the core names its successor, under the state folder. */
  note: string;
  /** What the supervisor runs the successor with. */
  args: string[];
}

export class OldCore {
  readonly #server = createServer((socket) => void this.#serve(new Wire(socket))).unref();
  /** The pid of the supervisor that it has started. */
  successor?: number;

  constructor(
    private readonly stage: Stage,
    private readonly recorded: Succession,
  ) {}

  async start(): Promise<void> {
    mkdirSync(dirname(this.stage.coreSocket), { recursive: true, mode: 0o700 });
    await once(this.#server.listen(this.stage.coreSocket), "listening");
  }

  async #serve(wire: Wire): Promise<void> {
    const { request, welcome, answer } = this.recorded;
    const hello = messageOf(await wire.next());
    // Today's binaries may be the very ones that were recorded.
    wire.send({ message: { Ok: { ...(welcome.Ok as JsonObject), built_at: 0 } } });
    const isUnderstood =
      typeOf(hello.purpose) === "replace" &&
      new Comparison("settled").differences("hello", request, hello).length === 0;
    if (isUnderstood) {
      this.#makeWay((hello.purpose as { build: string }).build);
      wire.send({ message: answer });
    }
    wire.socket.end();
  }

  #makeWay(build: string): void {
    const { berthHome, env } = this.stage.sandbox;
    writeFileSync(join(berthHome, this.recorded.note), build);
    this.#server.close();
    const program = join(berthHome, "bin", build, "berth");
    this.successor = spawn(program, this.recorded.args, { env, stdio: "ignore" }).pid;
  }
}
