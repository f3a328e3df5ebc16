// The window as the window manager sees it.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";

import { DEADLINE_MS } from "./waiting.ts";

export interface DesktopWindow {
  id: string;
  pid: number;
  width: number;
  height: number;
  title: string;
}

async function x11(program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { timeout: DEADLINE_MS })).stdout;
}

export async function windowsOf(pids: number[]): Promise<DesktopWindow[]> {
  const lines = (await x11("wmctrl", "-l", "-p", "-G")).split("\n");
  return lines
    .map((line) => {
      const [id = "", , pid, , , width, height, , ...words] = line.split(/\s+/);
      const size = { width: Number(width), height: Number(height) };
      return { id, pid: Number(pid), ...size, title: words.join(" ") };
    })
    .filter(({ pid }) => pids.includes(pid));
}

export async function onlyWindowOf(pids: number[]): Promise<DesktopWindow> {
  const [window, ...others] = await windowsOf(pids);
  assert.ok(window, "no window is open");
  assert.deepEqual(others, [], "more than one window is open");
  return window;
}

export async function resize({ id }: DesktopWindow, width: number, height: number): Promise<void> {
  await x11("wmctrl", "-i", "-r", id, "-e", `0,-1,-1,${width},${height}`);
}

/** As the title bar's close button does. */
export async function close({ id }: DesktopWindow): Promise<void> {
  await x11("wmctrl", "-i", "-c", id);
}

export async function capture(id: string, file: string): Promise<void> {
  await x11("import", "-silent", "-window", id, "-strip", file);
}
