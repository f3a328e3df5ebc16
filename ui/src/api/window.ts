import { Channel, invoke } from "@tauri-apps/api/core";
import type { Clipping, WindowEvent } from "./generated";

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
