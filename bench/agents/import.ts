// Reading a large history of transcripts, beside ccusage.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";

import * as v from "valibot";

import { binary } from "../../e2e/harness/binaries.ts";
import { Cli } from "../../e2e/harness/cli.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { ratio, summarise, takeTurns, timed, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { peakMB } from "../usage.ts";
import { Transcripts } from "./transcripts.ts";

const TARGET_MB = 100;
const CALLS_PER_FILE = 100;
const POLL_MS = 10;

const BerthReport = v.object({
  totals: v.object({
    input: v.number(),
    cache_read: v.number(),
    cache_write: v.number(),
    output: v.number(),
  }),
});
const CcusageReport = v.object({ totals: v.object({ totalTokens: v.number() }) });

interface Run {
  ms: number;
  peak: number;
}

/** Returns how many tokens they hold. */
function writeHistory(sandbox: Sandbox, megabytes: number): number {
  const transcripts = new Transcripts();
  for (let [file, bytes] = [0, 0]; bytes < megabytes * 1e6; file += 1) {
    const project = `project-${file % 10}`;
    const cwd = join(sandbox.home, project);
    const { name, text } = transcripts.conversation(cwd, file % 365, CALLS_PER_FILE, {
      results: true,
    });
    sandbox.write(join(".claude", "projects", project, name), text);
    bytes += Buffer.byteLength(text);
  }
  return transcripts.tokens;
}

async function berthImport(sandbox: Sandbox, tokens: number): Promise<Run> {
  const berth = new Cli(sandbox);
  const { core_pid } = await berth.status();
  const args = ["usage", "import", "--agent", "claude", "--json"];
  const { env } = sandbox;
  const ms = await timed(() => json(spawn(binary("berth"), args, { env }).stdout));
  const peak = peakMB(core_pid);
  const { totals } = await berth.json(BerthReport, "usage", "--json");
  assert.equal(totals.input + totals.cache_read + totals.cache_write + totals.output, tokens);
  await berth.run("shutdown");
  rmSync(sandbox.berthHome, { recursive: true, maxRetries: 3 });
  return { ms, peak };
}

/** Without the Node script that would start it, and make it executable. */
function nativeCcusage(): string {
  const name = `@ccusage/ccusage-linux-${process.arch}/bin/ccusage`;
  const program = createRequire(import.meta.url).resolve(name);
  chmodSync(program, 0o755);
  return program;
}

async function ccusageReport({ env }: Sandbox, tokens: number): Promise<Run> {
  const program = nativeCcusage();
  const start = performance.now();
  const child = spawn(program, ["claude", "daily", "--offline", "--json"], { env });
  let peak = NaN;
  const poll = setInterval(() => {
    try {
      peak = peakMB(child.pid ?? NaN);
    } catch {
      // It has just ended.
    }
  }, POLL_MS);
  const report = await json(child.stdout).finally(() => clearInterval(poll));
  const ms = performance.now() - start;
  assert.equal(v.parse(CcusageReport, report).totals.totalTokens, tokens);
  return { ms, peak };
}

export async function usageImport(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const tokens = writeHistory(sandbox, plan.transcriptMegabytes);
  const [theirs, ours] = await takeTurns(plan.imports, [
    { name: "ccusage", sample: () => ccusageReport(sandbox, tokens) },
    { name: "Berth", sample: () => berthImport(sandbox, tokens) },
  ]);
  const both = (key: keyof Run) =>
    [
      summarise(
        "ccusage",
        theirs.map((run) => run[key]),
      ),
      summarise(
        "Berth",
        ours.map((run) => run[key]),
      ),
    ] as const;
  const [theirTime, ourTime] = both("ms");
  const what = `Import of ${plan.transcriptMegabytes.toLocaleString("en")} MB`;
  const highest = Math.max(...ours.map(({ peak }) => peak));
  return {
    figures: [
      { what: `${what}, ms`, summaries: [theirTime, ourTime] },
      { what: `${what}, peak memory, MB`, summaries: [...both("peak")] },
    ],
    goals: [
      { what, ...ratio(ourTime, theirTime), aim: 1 },
      { what: `${what}, highest peak of memory`, value: highest, unit: "MB", target: TARGET_MB },
    ],
  };
}
