// From sending a key until the echo of a program on another machine arrives.
import { binary } from "../../e2e/harness/binaries.ts";
import { compare } from "../measure.ts";
import { ECHO, typeInto } from "../terminal/echo.ts";
import { FIRST_LINE, Job } from "../terminal/job.ts";
import { berth } from "../terminal/peers.ts";
import { Pty } from "../terminal/pty.ts";
import { farAway, ROUND_TRIP_MS } from "./far.ts";

const TARGET_MS = ROUND_TRIP_MS + 10;
const KEYS_PER_ROUND = 40;

export const remoteEcho = farAway(async (sandbox, plan, remote) => {
  const contender = async (name: string, argv: string[]) => {
    const terminal = await Pty.prepare(sandbox, argv);
    await terminal.begin(FIRST_LINE);
    return { name, sample: () => typeInto(terminal, KEYS_PER_ROUND) };
  };
  const { session } = await Job.start(remote.sandbox, berth(remote.sandbox), ECHO);
  const [peer, own] = await compare(plan.echoRounds, [
    await contender("`ssh -tt`", ["ssh", "-tt", remote.name, `echo ${FIRST_LINE}; ${ECHO}`]),
    await contender("Berth", [binary("berth"), "--on", remote.name, "attach", session]),
  ]);
  const what = `Echo, with a round trip of ${ROUND_TRIP_MS} ms`;
  return {
    figures: [{ what: `${what}, ms`, summaries: [peer, own] }],
    goals: [
      { what, value: own.median, unit: "ms", target: TARGET_MS },
      { what: `${what}, 90th percentile`, value: own.p90, unit: "ms", aim: TARGET_MS },
    ],
  };
});
