// `berth search` over full sessions.
import assert from "node:assert/strict";

import { Cli } from "../../e2e/harness/cli.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { FULL_HISTORY_LINES } from "../build-log.ts";
import { compare, inSequence, timed, type Figure, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { filler, LAST_LINE } from "./job.ts";
import { berth } from "./peers.ts";

const QUERIES = { "one line of each": LAST_LINE, "a quarter of the lines": "passed" };

export async function search(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const [cli, peer] = [new Cli(sandbox), berth(sandbox)];
  await inSequence(plan.sessions, filler(sandbox, peer, FULL_HISTORY_LINES));
  const figures: Figure[] = [];
  for (const [matches, query] of Object.entries(QUERIES)) {
    const find = async () => assert.ok((await cli.run("search", query)).includes(query));
    const summaries = await compare(plan.searches, [
      { name: peer.name, sample: () => timed(find) },
    ]);
    figures.push({
      what: `Search of ${plan.sessions} sessions, matching ${matches}, ms`,
      summaries,
    });
  }
  return { figures, goals: [] };
}
