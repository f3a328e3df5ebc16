// `npm run soak -- [--short] [--plant KIND|all]`, or `--judge FILE` for the samples of an earlier run.
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { fail } from "../../scripts/lib/failure.ts";
import { ROOT } from "../../scripts/lib/folders.ts";
import { Scene } from "../harness/scene.ts";
import { drawChart } from "./chart.ts";
import { judge, type Verdict } from "./judge.ts";
import { FULL, SHORT } from "./plan.ts";
import { PLANTS } from "./plants.ts";
import { describeDay, describeVerdicts } from "./report.ts";
import type { Sample, Totals } from "./sample.ts";
import { soak } from "./soak.ts";

const { values: options } = parseArgs({
  options: {
    short: { type: "boolean" },
    plant: { type: "string", multiple: true, default: [] },
    judge: { type: "string" },
  },
});
const kinds = Object.keys(PLANTS);
const plants = (options.plant.includes("all") ? kinds : options.plant).map(
  (kind) => PLANTS[kind] ?? fail(`The kinds of leak are: all, ${kinds.join(", ")}.`, 2),
);
const plan = options.short || plants.length > 0 ? SHORT : FULL;
const name = plants.length > 0 ? "planted" : plan === FULL ? "full" : "short";
const artifacts = join(ROOT, "e2e", "artifacts", `soak-${name}`);

async function live(): Promise<string> {
  const file = join(artifacts, "samples.jsonl");
  rmSync(artifacts, { recursive: true, force: true });
  mkdirSync(artifacts, { recursive: true });
  console.log(`Soaking for ${plan.days} days. The samples go to ${file}.`);
  const scene = new Scene();
  try {
    for await (const sample of soak(scene, plan, plants)) {
      appendFileSync(file, `${JSON.stringify(sample)}\n`);
      console.log(`${Math.round(process.uptime())} s`.padStart(7), describeDay(sample));
    }
  } finally {
    await scene.saveEvidence(artifacts).finally(() => scene.dispose());
  }
  return file;
}

function shortfalls({ day, done }: Sample): string[] {
  const least = Object.entries(plan.least) as [keyof Totals, number][];
  const missed = least.filter(([what, count]) => done[what] < count);
  const faults = missed.map(([what, count]) => `There were fewer than ${count} ${what}.`);
  return day < plan.days ? [`The run ended on day ${day}.`, ...faults] : faults;
}

function faultsIn(verdicts: Verdict[]): string[] {
  const faulty = verdicts.filter(({ fault }) => fault);
  if (plants.length === 0) return faulty.map(({ series, fault }) => `${series} ${fault}.`);
  const missed = plants.filter((plant) => !faulty.some(({ series }) => series === plant.series));
  return missed.map(({ series }) => `The leak in ${series} was not caught.`);
}

const lines = readFileSync(options.judge ?? (await live()), "utf8");
const samples = lines.split("\n").flatMap((line) => (line ? [JSON.parse(line) as Sample] : []));
const last = samples.at(-1) ?? fail("There are no samples.");
const verdicts = judge(samples, plan);
const { sessions, tasks, turns } = last.done;
console.log(`\n${describeVerdicts(verdicts)}\n`);
console.log(`${last.day} days, ${sessions} sessions, ${tasks} tasks and ${turns} turns.`);
const isWhole = plan === FULL && shortfalls(last).length === 0;
const folder = isWhole ? join(ROOT, "docs") : artifacts;
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "soak.svg"), drawChart(samples, plan));

const faults = [...shortfalls(last), ...faultsIn(verdicts)];
if (faults.length > 0) fail(faults.join("\n"));
console.log(plants.length > 0 ? "Every planted leak was caught." : "Nothing grew.");
