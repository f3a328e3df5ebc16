// Another machine, a long way off.
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { Remote } from "../../e2e/harness/ssh.ts";
import type { Result } from "../measure.ts";
import type { Plan } from "../plan.ts";

export const ROUND_TRIP_MS = 100;

type RemoteBenchmark = (sandbox: Sandbox, plan: Plan, remote: Remote) => Promise<Result>;

export function farAway(benchmark: RemoteBenchmark) {
  return async (sandbox: Sandbox, plan: Plan): Promise<Result> => {
    const remote = await Remote.start(sandbox);
    try {
      await remote.add();
      remote.network.delay(ROUND_TRIP_MS);
      return await benchmark(sandbox, plan, remote);
    } finally {
      await remote.dispose();
    }
  };
}
