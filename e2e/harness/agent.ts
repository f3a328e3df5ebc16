// What a test needs to know of an agent, so that one test serves them all.
import type { Entry } from "../model/ledger.ts";
import type { Reply, Turn } from "../model/script.ts";
import type { Sandbox } from "./sandbox.ts";
import type { InstallAgent } from "./scene.ts";

export interface Agent {
  /** As `--agent` takes it. */
  name: string;
  install: InstallAgent;
  /** With these it asks before it runs a command. */
  args: string[];
  /** In Agent view: the mode in which it asks, unless that is its first, and its word for yes. */
  acp: { mode?: string; allow: string };
  /** A call of one of the tools of `berth mcp`. */
  berthTool: (name: string, input?: Record<string, unknown>) => Reply["tool"];
  /** A call that needs approval, if the command writes a file. */
  shell: (command: string) => Reply["tool"];
  /** A call that it approves by itself. */
  harmless: Reply["tool"];
  /** What its dialog shows, and the keys that answer it. */
  approval: { shows: RegExp; allow: string; deny: string };
  /** A script in which `prompt` hands `task` to a subagent, and ends with "Delegated." */
  delegation: (prompt: string, task: string) => Turn[];
  /** Whether its transcripts hold this call's tokens. */
  records: (entry: Entry) => boolean;
  /**
   * Has the user's own settings run `program` at an event, by default at each prompt. Returns the
   * name of that settings file.
   */
  addOwnHook: (sandbox: Sandbox, program: string, event?: string) => string;
}

export function isFinishedTurn({ purpose, isFinished }: Entry): boolean {
  return purpose === "turn" && isFinished;
}

/** In the form that Claude Code and Gemini CLI share. */
export function commandHook(event: string, command: string) {
  return { [event]: [{ hooks: [{ type: "command", command }] }] };
}
