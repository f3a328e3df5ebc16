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

/** Presses real keys, named as xdotool names them: "ctrl+shift+v", "dead_tilde". */
export async function press(...keys: string[]): Promise<void> {
  await x11("xdotool", "key", ...keys);
}

export async function whileHolding(key: string, act: () => Promise<unknown>): Promise<void> {
  await x11("xdotool", "keydown", key);
  await act().finally(() => x11("xdotool", "keyup", key));
}

export interface Point {
  x: number;
  y: number;
}

export async function movePointer({ id }: DesktopWindow, { x, y }: Point): Promise<void> {
  await x11("xdotool", "mousemove", "--window", id, `${Math.round(x)}`, `${Math.round(y)}`);
}

const BUTTONS = { left: "1", middle: "2", right: "3", wheelUp: "4" };

export async function pointer(
  action: "click" | "mousedown" | "mouseup",
  button: keyof typeof BUTTONS = "left",
): Promise<void> {
  await x11("xdotool", action, BUTTONS[button]);
}

export async function minimise({ id }: DesktopWindow): Promise<void> {
  await x11("xdotool", "windowminimize", id);
}

export async function activate({ id }: DesktopWindow): Promise<void> {
  await x11("xdotool", "windowactivate", "--sync", id);
}

export async function withKeyboardLayout(layout: string, act: () => Promise<void>): Promise<void> {
  await x11("setxkbmap", layout);
  await act().finally(() => x11("setxkbmap", "us"));
}

export function clipboardText(): Promise<string> {
  return x11("xclip", "-out", "-selection", "clipboard");
}

/** How red each pixel is in a part of the window, from 0 to 255. */
export async function redsBetween({ id }: DesktopWindow, from: Point, to: Point) {
  const [x, y, width, height] = [from.x, from.y, to.x - from.x, to.y - from.y].map(Math.round);
  const crop = ["-crop", `${width}x${height}+${x}+${y}`, "-depth", "8"];
  const pixels = await x11("import", "-silent", "-window", id, ...crop, "txt:-");
  return [...pixels.matchAll(/#([\dA-F]{2})[\dA-F]{4}/g)].map(([, red = ""]) => parseInt(red, 16));
}
