// The CPU that a large log costs.
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { logOfMegabytes } from "../build-log.ts";
import { ratio, summarise, takeTurns, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { cpuMs, untilCalm } from "../usage.ts";
import { Job, LAST_LINE, watch } from "./job.ts";
import { barePty, berth, tmux, type Multiplexer, type Peer } from "./peers.ts";
import type { Pty } from "./pty.ts";

const TARGET_OF_TMUX = 0.45;
const AIM_OF_BARE = 2;

interface Cost {
  server: number;
  client: number;
}

async function costOf(peer: Peer, job: Job, client?: Pty): Promise<Cost> {
  const [servers, clients] = [await peer.pids(), client ? [client.pid] : []];
  const before = { server: cpuMs(servers), client: cpuMs(clients) };
  job.release();
  await Promise.all([job.untilDone(), client?.receives(LAST_LINE)]);
  await untilCalm([...servers, ...clients]);
  const cost = { server: cpuMs(servers) - before.server, client: cpuMs(clients) - before.client };
  await client?.hangUp();
  await job.stop();
  return cost;
}

function contenders(sandbox: Sandbox, log: string) {
  const start = (peer: Peer) => Job.start(sandbox, peer, `cat '${log}'`, { held: true });
  const detached = (peer: Peer) => ({
    name: peer.name,
    sample: async () => costOf(peer, await start(peer)),
  });
  const attached = (peer: Multiplexer) => ({
    name: peer.name,
    sample: async () => {
      const job = await start(peer);
      return costOf(peer, job, await watch(sandbox, peer, job));
    },
  });
  return { detached, attached };
}

export async function flood(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const log = sandbox.write("flood.log", logOfMegabytes(plan.floodMegabytes));
  const { detached, attached } = contenders(sandbox, log);
  const [bare, theirs, ours] = [barePty(sandbox), tmux(sandbox), berth(sandbox)];
  const [ofBare, ofTmux, ofBerth, ofTmuxAttached, ofBerthAttached] = await takeTurns(plan.floods, [
    detached(bare),
    detached(theirs),
    detached(ours),
    attached(theirs),
    attached(ours),
  ]);
  const summary = ({ name }: Peer, costs: Cost[], part: keyof Cost = "server") =>
    summarise(
      name,
      costs.map((cost) => cost[part]),
    );

  const what = `CPU for ${plan.floodMegabytes} MB of log`;
  const floor = summary(bare, ofBare);
  const modes = [
    { mode: "detached", peer: summary(theirs, ofTmux), own: summary(ours, ofBerth) },
    {
      mode: "attached",
      peer: summary(theirs, ofTmuxAttached),
      own: summary(ours, ofBerthAttached),
    },
  ];
  const clients = [
    summary(theirs, ofTmuxAttached, "client"),
    summary(ours, ofBerthAttached, "client"),
  ];
  return {
    figures: [
      ...modes.map(({ mode, peer, own }) => ({
        what: `${what}, ${mode}, ms`,
        summaries: [floor, peer, own],
      })),
      { what: "CPU of the attached client, ms", summaries: clients },
    ],
    goals: modes.flatMap(({ mode, peer, own }) => [
      { what: `${what}, ${mode}`, ...ratio(own, peer), target: TARGET_OF_TMUX },
      { what: `${what}, ${mode}`, ...ratio(own, floor), aim: AIM_OF_BARE },
    ]),
  };
}
