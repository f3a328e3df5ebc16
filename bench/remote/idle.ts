// What a machine with silent tasks costs, while the window is open on one of them.
import { setTimeout as pause } from "node:timers/promises";

import { withDescendants } from "../../e2e/harness/processes.ts";
import { summarise } from "../measure.ts";
import { cpuMs } from "../usage.ts";
import { addTasks, launchOn, taskNames } from "../window/tasks.ts";
import { farAway } from "./far.ts";

const KEEP_ALIVE_SECONDS = 4;
/** A ping and its answer from each end, in ssh's packets. No call and its reply fit beside them. */
const TARGET_BYTES_PER_KEEP_ALIVE = 200;
const TARGET_PERCENT = 0.1;
const SETTLE_MS = 5000;

export const remoteIdle = farAway(async (sandbox, plan, remote) => {
  const names = taskNames(plan.sessions);
  await addTasks(remote.sandbox, await remote.sandbox.repository("project"), names);
  await launchOn(sandbox, names[0]);
  const { pids } = await remote.there.berth.status();
  // The relay has started the core, so that may be among sshd's descendants.
  const isOfLink = (pid: number) => !pids.includes(pid);
  const link = [...withDescendants(remote.linkPid()), ...remote.server.processes()].filter(
    isOfLink,
  );
  const { bytes } = remote.network;
  const read = () => ({
    bytes: bytes.sent + bytes.received,
    link: cpuMs(link),
    there: cpuMs(pids),
  });
  await pause(SETTLE_MS);
  const [before, seconds] = [read(), plan.remoteIdleSeconds];
  await pause(seconds * 1000);
  const after = read();

  const used = (what: keyof typeof after) => after[what] - before[what];
  const figure = (what: string, value: number) => ({
    what: `Idle for ${seconds} s, ${what}`,
    summaries: [summarise("Berth", [value])],
  });
  return {
    figures: [
      figure("bytes both ways", used("bytes")),
      figure("CPU of the link, ms", used("link")),
      figure("CPU of the core and hosts there, ms", used("there")),
    ],
    goals: [
      {
        what: "Idle traffic",
        value: used("bytes") / (seconds / KEEP_ALIVE_SECONDS),
        unit: "bytes for each keep-alive",
        target: TARGET_BYTES_PER_KEEP_ALIVE,
      },
      {
        what: "Idle CPU of the link, at both ends",
        value: (used("link") / (seconds * 1000)) * 100,
        unit: "% of a core",
        target: TARGET_PERCENT,
      },
    ],
  };
});
