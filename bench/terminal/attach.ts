// From starting a client until the last line of a full session arrives.
import { setTimeout as pause } from "node:timers/promises";

import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import { FULL_HISTORY_LINES, logOfLines } from "../build-log.ts";
import { compare, ratio, type Contender, type Result } from "../measure.ts";
import type { Plan } from "../plan.ts";
import { filler, LAST_LINE } from "./job.ts";
import { barePty, berth, tmux, type Multiplexer } from "./peers.ts";
import { Pty } from "./pty.ts";

const OF_TMUX = { target: 3, aim: 1 };
/** So that the last client's leaving is not in the next one's time. */
const REST_MS = 300;

function reading(sandbox: Sandbox, name: string, command: string[]): Contender {
  const sample = async () => {
    const client = await Pty.prepare(sandbox, command);
    await pause(REST_MS);
    return client.begin(LAST_LINE).finally(() => client.hangUp());
  };
  return { name, sample };
}

async function attacher(sandbox: Sandbox, peer: Multiplexer): Promise<Contender> {
  const { session } = await filler(sandbox, peer, FULL_HISTORY_LINES)();
  return reading(sandbox, peer.name, peer.attachCommand(session));
}

/** What it costs just to pass that much history through a terminal in raw mode. */
function catOfHistory(sandbox: Sandbox): Contender {
  const log = sandbox.write("history.log", logOfLines(FULL_HISTORY_LINES) + LAST_LINE);
  return reading(sandbox, barePty(sandbox).name, ["sh", "-c", `stty raw; cat '${log}'; exec cat`]);
}

export async function attach(sandbox: Sandbox, plan: Plan): Promise<Result> {
  const [floor, theirs, ours] = await compare(plan.attaches, [
    catOfHistory(sandbox),
    await attacher(sandbox, tmux(sandbox)),
    await attacher(sandbox, berth(sandbox)),
  ]);
  const what = "Attach, with 10,000 lines of history";
  return {
    figures: [{ what: `${what}, ms`, summaries: [floor, theirs, ours] }],
    goals: [{ what, ...ratio(ours, theirs), ...OF_TMUX }],
  };
}
