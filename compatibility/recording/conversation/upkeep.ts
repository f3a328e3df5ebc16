import { DAY_MS } from "../../../e2e/harness/clock.ts";
import type { Recorder } from "../recorder.ts";
import { present } from "./worker.ts";

/** Two days on, the ids of the calls so far give way to a horizon, and the backup is taken. */
export async function upkeep(r: Recorder): Promise<void> {
  // Otherwise a new home's jobs would come due by themselves meanwhile.
  await r.call("upkeep.run", {});
  await r.setClock(r.stage.now() + 2 * DAY_MS);
  await r.call("upkeep.run", { job: "removed", dry_run: true });
  await r.call("upkeep.run", { job: "trends" });
  await r.call("upkeep.run", { job: "database" });
  await r.ask("upkeep.list", {});
}

export async function health(r: Recorder): Promise<void> {
  await r.shell(`BERTH_SESSION=s-gone PATH="$PATH:$BERTH_HOME/bin/current" sleep 9999 >&- 2>&- &`);
  const { strays } = await r.ask("health.get", {}, (it) => it.strays[0]?.name === "sleep");
  await r.call("health.end_stray", { pid: present(strays[0]).pid });
  await r.ask("health.disk", {});
  await r.call("health.save_diagnostics", {});
}
