// Settings, projects, scripts and plain sessions.
import { HOME } from "../../playing/stage.ts";
import type { Recorder } from "../recorder.ts";
import { SHOP } from "../scenery.ts";
import { present } from "./worker.ts";

export const PALETTE = {
  foreground: 0x222222,
  background: 0xfafafa,
  cursor: 0x0055cc,
  ansi: Array.from({ length: 16 }, (_, index) => index * 0x111111),
};
const PNG = Buffer.from("89504e470d0a1a0a", "hex").toString("base64");

/** Closed, so that no tab is left that a later step would have to wait for. */
export async function runsToItsEnd(r: Recorder, started: { id: string } | null): Promise<void> {
  const session = present(started).id;
  await r.call("session.wait", { session });
  await r.call("session.stop", { session });
}

export async function settings(r: Recorder): Promise<void> {
  await r.ask("core.status", {});
  await r.call("settings.change", { key: ["terminal", "font_size"], value: 15 });
  await r.refusal("invalid", "settings.change", { key: ["no_such_setting"], value: 1 });
  await r.call("environment.allow", { names: ["DATABASE_URL"] });
  await r.call("environment.refresh", {});
  await r.ask("environment.get", { agent: "claude" });
  await r.ask("settings.get", {});
  await runsToItsEnd(r, await r.call("settings.open", {}));
  await r.ask("agent.list", {});
  await r.call("palette.set", { palette: PALETTE });
}

export async function projects(r: Recorder): Promise<void> {
  const shop = await r.call("project.add", { path: SHOP });
  await r.ask("project.inspect", { project: shop.id });
  const project = (await r.call("project.add", { path: `${HOME}/notes` })).id;
  await r.ask("project.inspect", { project });
  await r.shell("cp -r notes papers; rm -r notes");
  await r.call("project.move", { project, path: `${HOME}/papers` });
  await r.call("project.remove", { project });
  await r.ask("project.list", {});
  await r.refusal("not_found", "task.get", { task: "no-such-task" });
}

/** The setup fails, so the agent waits until it is started anyway. */
export async function scripts(r: Recorder): Promise<void> {
  const folder = `${HOME}/site`;
  await r.call("project.add", { path: folder });
  const { project, scripts } = await r.ask("scripts.get", { folder });
  await r.call("scripts.approve", { project, scripts });
  const task = (await r.call("task.create", { folder, name: "Home page", agent: "claude" })).task
    .id;
  await r.ask("task.get", { task }, ({ setup }) => setup?.state === "failed");
  const session = (await r.call("task.start_agent", { task })).id;
  await r.call("task.wait_for_agent", { task });
  await r.ask("session.get", { session }, ({ activity }) => activity.state === "idle");
  await runsToItsEnd(r, await r.call("scripts.run", { task, kind: "run" }));
  await r.call("task.close", { task, keep: true });
}

export async function sessions(r: Recorder): Promise<void> {
  const argv = [
    "sh",
    "-c",
    "seq 40; printf '\\033[1;31m%s\\033[m\\n' \"$WORD\"; read line; exit 3",
  ];
  const size = { cols: 80, rows: 24 };
  const request = { cwd: SHOP, argv, env: { WORD: "größer 世界" }, size, timeout_ms: 600_000 };
  const session = (await r.call("session.start", request)).id;
  await r.ask("session.capture", { session, scrollback: true }, (text) => text.includes("世界"));
  await r.call("session.rename", { session, name: "Counting" });
  await r.call("session.resize", { session, size: { cols: 100, rows: 30 } });
  await r.refusal("limit", "session.resize", { session, size: { cols: 0, rows: 0 } });
  const search = { regex: true, match_case: true, limit: 5, limit_per_session: 3 };
  await r.ask("output.search", { query: "^3\\d", session, ...search });
  await r.ask("file.locate", { session, names: ["README.md", "no-such-file"] });
  await runsToItsEnd(
    r,
    await r.call("file.open", { session, name: "README.md", line: 1, column: 1 }),
  );
  await r.ask("session.open_input", { session });
  await r.berth(["send", session], { input: "\n" });
  await r.call("session.wait", { session });
  await r.ask("session.get", { session });
  await r.look({ do: "listen", frame: { version: 1, purpose: { type: "replay", session } } });
  const once = await r.call("session.start", { cwd: SHOP, argv: ["ls"] });
  await r.call("session.wait", { session: once.id });
  await runsToItsEnd(r, await r.call("session.restart", { session: once.id, size }));
}

export async function images(r: Recorder): Promise<void> {
  await r.call("image.save", { png: PNG });
}
