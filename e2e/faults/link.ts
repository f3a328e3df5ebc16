// The link to another machine fails while commands are on their way.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

import { commandLine, kill, withDescendants } from "../harness/processes.ts";
import type { Fault, Moment } from "./fault.ts";

/** Well short of what the keep-alives take for a dead link. */
const LONGEST_BLIP_MS = 2000;

function linkFault(name: string, harm: (moment: Moment) => Promise<void> | undefined): Fault {
  return {
    name,
    // Nothing on this machine may suffer.
    excuses: [],
    prepare: ({ stage, random }) => void stage.outpost.work(random),
    async strike(moment) {
      const { outpost } = moment.stage;
      await harm(moment);
      outpost.remote.network.restore();
      return async () => {
        await outpost.remote.until("connected");
        if (moment.isWatched) await outpost.assertShown();
      };
    },
  };
}

async function assertToldOfOutage({ stage, isWatched }: Moment): Promise<void> {
  await stage.outpost.remote.until("unreachable");
  if (!isWatched) return;
  await stage.app.page.shows("body", /unreachable/i);
  stage.figures.count("seen in the window, unreachable");
}

const CUT = linkFault("cut the link", async (moment) => {
  moment.stage.outpost.remote.network.cut();
  await assertToldOfOutage(moment);
  await pause(moment.random.between(0, LONGEST_BLIP_MS));
});

let replyIsLost: Promise<void> | undefined;

/** It strikes when one of the commands has taken effect, so it lies in wait from the start. */
const LOST_REPLY: Fault = {
  ...linkFault("cut the link before a reply", () => replyIsLost),
  prepare({ stage: { outpost }, random }) {
    replyIsLost = outpost.remote.cutOnceSaved(random.pick(outpost.work(random)));
  },
};

const STALL = linkFault("stall the link", async ({ stage, random }) => {
  const { network } = stage.outpost.remote;
  network.blackHole();
  await pause(random.between(0, LONGEST_BLIP_MS));
});

/** What was sent into it arrives late, on a connection that this end has given up. */
const BLACK_HOLE = linkFault("black-hole the link", async (moment) => {
  moment.stage.outpost.remote.network.blackHole();
  await assertToldOfOutage(moment);
});

const KILL = linkFault("kill the link, its ssh or its relay", async ({ stage, random }) => {
  const { remote } = stage.outpost;
  const [link, ssh] = withDescendants(remote.linkPid());
  const relay = remote.server.processes().find((pid) => commandLine(pid)[1] === "relay");
  await kill(random.pick([link, ssh, relay]) ?? assert.fail("the link lacks a process"));
});

export const LINK_FAULTS = [CUT, CUT, LOST_REPLY, LOST_REPLY, STALL, BLACK_HOLE, KILL, KILL];
