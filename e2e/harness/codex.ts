import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { join } from "node:path";

import type { Reply } from "../model/script.ts";
import { DUMMY_KEY, type ModelServer } from "../model/server.ts";
import { isFinishedTurn, type Agent } from "./agent.ts";
import type { Sandbox } from "./sandbox.ts";

const { resolve } = createRequire(import.meta.url);
const PINNED = resolve("@openai/codex/bin/codex.js");
const ADAPTER = resolve("@agentclientprotocol/codex-acp/dist/index.js");
const SETTINGS = ".codex/config.toml";

/** Gives a sandbox the pinned Codex, signed in to `server` and past its first-run dialogs. */
export function installCodex(sandbox: Sandbox, server: ModelServer, trusted: string[]): void {
  sandbox.nodeProgram("codex", PINNED);
  sandbox.nodeProgram("codex-acp", ADAPTER);
  sandbox.env.OPENAI_API_KEY = DUMMY_KEY;
  const config = [
    'model_provider = "scripted"',
    "check_for_update_on_startup = false",
    "analytics.enabled = false",
    "feedback.enabled = false",
    "[model_providers.scripted]",
    'name = "scripted"',
    `base_url = "${server.url}/v1"`,
    'env_key = "OPENAI_API_KEY"',
    'wire_api = "responses"',
    "request_max_retries = 0",
    "stream_max_retries = 0",
    ...trusted.map((path) => `[projects.${JSON.stringify(path)}]\ntrust_level = "trusted"`),
  ];
  sandbox.write(SETTINGS, `${config.join("\n")}\n`);
}

/** Its tools are called from a script. */
function script(source: string): Reply["tool"] {
  return { name: "exec", namespace: "functions", input: source };
}

/** Left to itself, a script hands back to the model after 30 s, with no result. */
function berthTool(name: string, input: object = {}): Reply["tool"] {
  const call = `await tools.mcp__berth__${name}(${JSON.stringify(input)})`;
  return script(`// @exec: {"yield_time_ms": 120000}\ntext((${call}).content[0].text)`);
}

/** Inside its sandbox, a command needs no approval. */
function exec(cmd: string, options: object = {}): Reply["tool"] {
  const call = JSON.stringify({ cmd, yield_time_ms: 30_000, ...options });
  return script(`text(await tools.exec_command(${call}))`);
}

/** As Codex leaves its settings once the user has reviewed the hook. */
function addOwnHook(sandbox: Sandbox, command: string, event = "UserPromptSubmit"): string {
  const event_name = event.replaceAll(/\B[A-Z]/g, "_$&").toLowerCase();
  const hooks = [{ async: false, command, timeout: 600, type: "command" }];
  const hash = createHash("sha256").update(JSON.stringify({ event_name, hooks })).digest("hex");
  const lines = [
    `[[hooks.${event}]]`,
    `hooks = [{ type = "command", command = "${command}" }]`,
    `[hooks.state."${join(sandbox.home, SETTINGS)}:${event_name}:0:0"]`,
    `trusted_hash = "sha256:${hash}"`,
    // Without these, Codex itself adds to the file.
    "[tui]\nshow_tooltips = false\nscreen_reader_detection_done = true",
  ];
  sandbox.write(SETTINGS, `${sandbox.read(SETTINGS)}${lines.join("\n")}\n`);
  return SETTINGS;
}

export const codex: Agent = {
  name: "codex",
  install: installCodex,
  args: [],
  acp: { mode: "read-only", allow: "Yes, proceed" },
  berthTool,
  shell: (command) =>
    exec(command, { sandbox_permissions: "require_escalated", justification: "Run it?" }),
  harmless: exec("ls"),
  approval: { shows: /Would you like to run/, allow: "y", deny: "3" },
  delegation: (prompt, task) => {
    const namespace = "collaboration";
    const input = { task_name: "helper", message: task, fork_turns: "none" };
    const spawn = { namespace, name: "spawn_agent", input };
    const wait = { namespace, name: "wait_agent", input: {} };
    return [
      { prompt, replies: [{ tool: spawn }, { tool: wait }, { text: "Delegated." }] },
      { prompt: task, replies: [{ text: "Helped." }] },
    ];
  },
  records: isFinishedTurn,
  addOwnHook,
};
