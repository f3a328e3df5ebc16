// From sending a key until the program's echo of it arrives.
import { setTimeout as pause } from "node:timers/promises";

import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { logOfMegabytes } from "../build-log.ts";
import { compare, pauseBetween, ratio, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { FIRST_LINE, Job, watch } from "./job.ts";
import { barePty, berth, tmux, type Multiplexer, type Peer } from "./peers.ts";
import { Pty } from "./pty.ts";

const TARGETS_OF_TMUX = { quiet: 1.2, "beside a flood": 0.5 };
const AIM_OF_BARE = 1.5;
const KEYS_PER_ROUND = 100;
const KEY_INTERVAL_MS = [5, 15] as const;
const FLOOD_LEAD_MS = 500;
/** No escape sequence holds one of these, so only the echo can be taken for the echo. */
const LETTERS = "αβγδεζηθικλμνξοπρστυφχψω";
export const ECHO = "stty raw -echo; cat";

export async function typeInto(terminal: Pty, keys = KEYS_PER_ROUND): Promise<number[]> {
  const times: number[] = [];
  for (let key = 0; key < keys; key += 1) {
    const letter = LETTERS.charAt(key % LETTERS.length);
    times.push(await terminal.roundTrip(letter, letter));
    await pauseBetween(KEY_INTERVAL_MS);
  }
  return times;
}

async function echoingPty(sandbox: Sandbox): Promise<Pty> {
  const script = `stty raw -echo; echo ${FIRST_LINE}; cat`;
  const terminal = await Pty.prepare(sandbox, ["sh", "-c", script]);
  await terminal.begin(FIRST_LINE);
  return terminal;
}

async function echoingSession(sandbox: Sandbox, peer: Multiplexer): Promise<Pty> {
  return watch(sandbox, peer, await Job.start(sandbox, peer, ECHO));
}

export async function echo(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const endless = `while cat '${sandbox.write("flood.log", logOfMegabytes(8))}'; do :; done`;
  const [bare, theirs, ours] = [barePty(sandbox), tmux(sandbox), berth(sandbox)];
  const onBare = await echoingPty(sandbox);
  const onTmux = await echoingSession(sandbox, theirs);
  const onBerth = await echoingSession(sandbox, ours);

  const result: Result = { figures: [], goals: [] };
  for (const [mode, target] of Object.entries(TARGETS_OF_TMUX)) {
    const contender = (peer: Peer, terminal: Pty) => ({
      name: peer.name,
      sample: async () => {
        if (mode === "quiet") return typeInto(terminal);
        const flood = await Job.start(sandbox, peer, endless);
        await pause(FLOOD_LEAD_MS);
        return typeInto(terminal).finally(() => flood.stop());
      },
    });
    const [floor, peer, own] = await compare(plan.echoRounds, [
      contender(bare, onBare),
      contender(theirs, onTmux),
      contender(ours, onBerth),
    ]);
    const what = `Echo, ${mode}`;
    result.figures.push({ what: `${what}, ms`, summaries: [floor, peer, own] });
    result.goals.push({ what, ...ratio(own, peer), target });
    result.goals.push({ what, ...ratio(own, floor), aim: AIM_OF_BARE });
  }
  return result;
}
