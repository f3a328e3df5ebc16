import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";

import { kill } from "../../e2e/harness/processes.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { eventually } from "../../e2e/harness/waiting.ts";
import { ROOT } from "../lib/folders.ts";
import { LLAMA_SERVER, WEIGHTS } from "./install.ts";

export const MODEL = "smol";
/** The model was trained for 8,192. */
export const WINDOW = 3072;

const OPTIONS = Object.entries({
  model: WEIGHTS,
  alias: MODEL,
  "chat-template-file": join(ROOT, "scripts", "llama", "template.jinja"),
  "ctx-size": WINDOW,
  threads: 1,
  parallel: 1,
  temp: 0,
  host: "127.0.0.1",
  port: 0,
}).flatMap(([name, value]) => [`--${name}`, String(value)]);

export class LlamaServer {
  private constructor(
    readonly url: string,
    readonly kill: () => Promise<void>,
  ) {}

  /** It has the sandbox's HOME, and so ends with it. */
  static async start({ env }: Sandbox): Promise<LlamaServer> {
    const child = spawn(LLAMA_SERVER, [...OPTIONS, "--metrics"], { env });
    let log = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
    const url = await eventually(() => /listening on (\S+)\n/.exec(log)?.[1] ?? assert.fail(log));
    return new LlamaServer(url, () => kill(child.pid ?? NaN));
  }

  /** Since it started. `input` leaves out what it had in its cache. */
  async counts(): Promise<{ input: number; output: number }> {
    const metrics = await (await fetch(`${this.url}/metrics`)).text();
    const count = (name: string) =>
      Number(new RegExp(`^llamacpp:${name}_total (\\d+)$`, "m").exec(metrics)?.[1]);
    return { input: count("prompt_tokens"), output: count("tokens_predicted") };
  }
}
