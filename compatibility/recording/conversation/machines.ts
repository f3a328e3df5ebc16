// What a core does for a client that reaches other machines.
import type { Recorder } from "../recorder.ts";

export async function machines(r: Recorder): Promise<void> {
  await r.refusal("not_found", "link.start", { machine: "box" });
  await r.call("settings.change", { key: ["machines", "box", "command"], value: ["false"] });
  await r.call("link.start", { machine: "box" });
  await r.berthShows(["machine", "ls"]);
  await r.berth(["machine", "rm", "box"]);
  await r.call("notification.wait", {});
  const notification = { title: "box: Cart needs you", body: "It asks to run make", session: null };
  await r.call("notification.post", { notification });
}
