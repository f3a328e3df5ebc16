// The other programs on the desktop: a clipboard owner, an input method and a file manager.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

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
export async function offerFiles(
  sandbox: Sandbox,
  paths: string[],
): Promise<desktop.DesktopWindow> {
  const program = join(sandbox.home, "drag-source");
  const source = join(import.meta.dirname, "terminal-drag-source.c");
  const build = 'PATH="$2" && cc "$0" -o "$1" $(pkg-config --cflags --libs gtk+-3.0)';
  await sandbox.run(findProgram("sh"), ["-c", build, source, program, process.env.PATH ?? ""]);
  const uris = paths.map((path) => pathToFileURL(path).href);
  const { pid = 0 } = startInBackground(sandbox, program, uris);
  return eventually(() => desktop.onlyWindowOf([pid]));
}
