// Usage equals the ledger, to the token.
import assert from "node:assert/strict";

import type { Usage } from "../../../ui/src/api/generated.ts";
import { eventually } from "../../harness/waiting.ts";
import type { Stage, Witnesses } from "../stage.ts";

/** The list price of the stand-in's model, in millionths of a dollar. */
const PRICE_OF_A_TOKEN = 3;

const millionths = (usd?: number | null) => Math.round((usd ?? 0) * 1e6);
const spent = ({ calls, input }: Usage) => ({ calls, input });

export async function checkUsage({ api, ledger }: Witnesses, tasks: string[]): Promise<void> {
  await eventually(async () => {
    const { totals } = await api.call("usage.get", { filter: { agent: "claude" } });
    assert.deepEqual(spent(totals), ledger.read().spending());
    assert.equal(millionths(totals.cost_usd), totals.input * PRICE_OF_A_TOKEN);
  });
  for (const task of tasks) {
    await eventually(async () => {
      const { totals } = await api.call("usage.get", { filter: { task } });
      const own = ledger.read().spending((spender) => spender === task);
      assert.deepEqual({ task, ...spent(totals) }, { task, ...own });
    });
  }
}

/** With no fault in its way, a turn costs what its task spends meanwhile. */
export async function checkCostOfTurn(stage: Stage, task: string, play: () => Promise<void>) {
  const tokens = () => stage.ledger.read().spending((spender) => spender === task).input;
  const before = tokens();
  await play();
  const turn = (await stage.api.call("turn.list", { task })).at(-1);
  assert.equal(millionths(turn?.cost_usd), (tokens() - before) * PRICE_OF_A_TOKEN, "a turn's cost");
}
