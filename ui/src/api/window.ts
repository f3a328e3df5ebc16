import { Channel, invoke } from "@tauri-apps/api/core";
import type { About, Clipping, NewRelease, UpdateProgress, WindowEvent } from "./generated";

/** Once per page: it also closes the terminals of an earlier page load. */
export function subscribe(onEvent: (event: WindowEvent) => void): Promise<void> {
  return invoke("subscribe", { channel: new Channel(onEvent) });
}

export function startCore(): Promise<void> {
  return invoke("start_core");
}

export function readClipboard(): Promise<Clipping> {
  return invoke("clipboard_read");
}

export function writeClipboard(text: string): Promise<void> {
  return invoke("clipboard_write", { text });
}

/** Refuses any scheme but http and https. */
export function openUrl(url: string): Promise<void> {
  return invoke("open_url", { url });
}

export function about(): Promise<About> {
  return invoke("about");
}

/** Null if this is the newest release. */
export function checkForUpdate(): Promise<NewRelease | null> {
  return invoke("update_check");
}

/** Of the release that the last check found. On Windows its installer then restarts the window. */
export function installUpdate(onProgress: (progress: UpdateProgress) => void): Promise<void> {
  return invoke("update_install", { channel: new Channel(onProgress) });
}

/** Sessions carry on. */
export function restartWindow(): Promise<void> {
  return invoke("restart_window");
}
