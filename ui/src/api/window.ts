import { Channel, invoke } from "@tauri-apps/api/core";
import type { WindowEvent } from "./generated";

/** Once per page: it also closes the terminals of an earlier page load. */
export function subscribe(onEvent: (event: WindowEvent) => void): Promise<void> {
  return invoke("subscribe", { channel: new Channel(onEvent) });
}

export function startCore(): Promise<void> {
  return invoke("start_core");
}
