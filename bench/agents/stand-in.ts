// A bash script in Claude Code's place. Bash times the hooks, since Node takes longer to start a
// program than a hook takes to run.
import { randomUUID } from "node:crypto";

import type { Sandbox } from "../../e2e/harness/sandbox.ts";

/** The script finds each event's payload in `~/EVENT.json`. */
export function installStandIn(sandbox: Sandbox, script: string, events: Record<string, object>) {
  const transcript_path = sandbox.write("transcript.jsonl", "");
  const common = { session_id: randomUUID(), transcript_path, cwd: sandbox.home };
  for (const [hook_event_name, fields] of Object.entries(events)) {
    const payload = JSON.stringify({ ...common, hook_event_name, ...fields });
    sandbox.write(`${hook_event_name}.json`, payload);
  }
  sandbox.write(".local/bin/claude", script, 0o755);
}

/** For a line of two `$EPOCHREALTIME`s. */
export function spanMs(line: string): number {
  const [start = NaN, end = NaN] = line.split(" ").map(Number);
  return (end - start) * 1000;
}
