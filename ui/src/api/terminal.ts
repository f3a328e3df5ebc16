import { Channel, invoke } from "@tauri-apps/api/core";
import type { TerminalEvent, TerminalSource } from "./generated";

export type TerminalMessage = ArrayBuffer | TerminalEvent;

/** One viewer's connection to a session's host. */
export interface TerminalPort {
  acknowledge(bytes: number): Promise<void>;
  askForScrollback(): Promise<void>;
  input(bytes: Uint8Array): Promise<void>;
  close(): Promise<void>;
}

/** Messages can arrive before the port does. */
export async function openTerminal(
  session: string,
  source: TerminalSource,
  onMessage: (message: TerminalMessage) => void,
): Promise<TerminalPort> {
  const channel = new Channel(onMessage);
  const viewer = await invoke<number>("terminal_open", { session, channel, source });
  return {
    acknowledge: (bytes) => invoke("terminal_ack", { viewer, bytes }),
    askForScrollback: () => invoke("terminal_scrollback", { viewer }),
    input: (bytes) => invoke("terminal_input", bytes, { headers: { viewer: String(viewer) } }),
    close: () => invoke("terminal_close", { viewer }),
  };
}
