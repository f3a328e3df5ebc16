// From the key that goes to a task on another machine until the window has drawn its screen.
import { summarise } from "../measure.ts";
import { lap } from "../window/many-tasks.ts";
import { addTasks, launchOn, taskNames } from "../window/tasks.ts";
import { farAway, ROUND_TRIP_MS } from "./far.ts";

const TARGET_ROUND_TRIPS = 3;

export const remoteOpen = farAway(async (sandbox, plan, remote) => {
  const names = taskNames(plan.sessions);
  await addTasks(remote.sandbox, await remote.sandbox.repository("project"), names);
  const app = await launchOn(sandbox, names[0]);
  // The last switch of the first lap is back to where it began.
  const first = (await lap(sandbox, app, names)).slice(0, -1);
  const visits = [
    { what: "Opening a task for the first time", summary: summarise("Berth", first) },
    { what: "Opening it again", summary: summarise("Berth", await lap(sandbox, app, names)) },
  ];
  remote.network.delay(0);
  const near = summarise("Berth", await lap(sandbox, app, names));
  const rows = [...visits, { what: "The same, with no delay", summary: near }];
  return {
    figures: rows.map(({ what, summary }) => ({ what: `${what}, ms`, summaries: [summary] })),
    goals: visits.map(({ what, summary }) => ({
      what,
      value: summary.median / ROUND_TRIP_MS,
      unit: "round trips",
      target: TARGET_ROUND_TRIPS,
    })),
  };
});
