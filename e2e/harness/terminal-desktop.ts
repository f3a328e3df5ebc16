// The other programs on the desktop: a clipboard owner, an input method and a file manager.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import type { App } from "./app.ts";
import * as desktop from "./desktop.ts";
import { findProgram, type Sandbox } from "./sandbox.ts";
import { eventually } from "./waiting.ts";

/** It has the sandbox's HOME, so it ends with the sandbox. */
function startInBackground(sandbox: Sandbox, program: string, args: string[]) {
  return spawn(program, args, { env: sandbox.env, stdio: ["pipe", "ignore", "ignore"] });
}

/** As another program's Copy would. `primary` is what a middle click pastes. */
export async function copy(
  sandbox: Sandbox,
  contents: string | Buffer,
  { type = "UTF8_STRING", selection = "clipboard" } = {},
): Promise<void> {
  const xclip = findProgram("xclip");
  const which = ["-selection", selection, "-target", type];
  startInBackground(sandbox, xclip, which).stdin.end(contents);
  await eventually(async () => {
    assert.equal(await sandbox.run(xclip, ["-out", ...which]), contents.toString());
  });
}

/** Starts IBus with its Korean engine, for windows that are launched afterwards. */
export async function startHangulInput(sandbox: Sandbox): Promise<void> {
  sandbox.env.GTK_IM_MODULE = "ibus";
  const alone = [
    "--panel=disable",
    "--config=/usr/libexec/ibus-memconf",
    "--emoji-extension=disable",
  ];
  startInBackground(sandbox, findProgram("ibus-daemon"), alone);
  sandbox.link("setxkbmap", findProgram("setxkbmap"));
  await eventually(() => sandbox.run(findProgram("ibus"), ["engine", "hangul"]));
}

/** Opens a small window from which `paths` can be dragged. */
async function offerFiles(sandbox: Sandbox, paths: string[]): Promise<desktop.DesktopWindow> {
  const program = join(sandbox.home, "drag-source");
  const source = join(import.meta.dirname, "terminal-drag-source.c");
  const build = 'PATH="$2" && cc "$0" -o "$1" $(pkg-config --cflags --libs gtk+-3.0)';
  await sandbox.run(findProgram("sh"), ["-c", build, source, program, process.env.PATH ?? ""]);
  const uris = paths.map((path) => pathToFileURL(path).href);
  const { pid = 0 } = startInBackground(sandbox, program, uris);
  return eventually(() => desktop.onlyWindowOf([pid]));
}

/** Presses the pointer on them in a file manager, and begins to drag. */
export async function pickUpFiles(sandbox: Sandbox, paths: string[]): Promise<void> {
  const fileManager = await offerFiles(sandbox, paths);
  await desktop.movePointer(fileManager, { x: 20, y: 20 });
  await desktop.pointer("mousedown");
  await desktop.movePointer(fileManager, { x: 70, y: 70 });
}

/** Lets go of what has been picked up, once Agent view shows this `hint`. */
export async function dropOnAgentView(app: App, hint: RegExp): Promise<void> {
  const window = await desktop.onlyWindowOf([app.pid]);
  let nudge = 0;
  await eventually(async () => {
    await desktop.movePointer(window, { x: 400 + (nudge ^= 1), y: 100 });
    assert.match(String(await app.page.texts("agentView")), hint);
  });
  await desktop.pointer("mouseup");
}
