import { createRequire } from "node:module";

import { DUMMY_KEY, type ModelServer } from "../model/server.ts";
import { isFinishedTurn, type Agent } from "./agent.ts";
import type { Sandbox } from "./sandbox.ts";

const PINNED = createRequire(import.meta.url).resolve("opencode-ai/bin/opencode.exe");
const SETTINGS = ".config/opencode/opencode.json";

/** Gives a sandbox the pinned opencode, signed in to `server`. It asks to trust no folder. */
export function installOpencode(sandbox: Sandbox, server: ModelServer): void {
  sandbox.link("opencode", PINNED);
  Object.assign(sandbox.env, {
    ANTHROPIC_API_KEY: DUMMY_KEY,
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  });
  const config = {
    // It would add this itself.
    $schema: "https://opencode.ai/config.json",
    permission: { bash: "ask" },
    model: "anthropic/claude-sonnet-4-5",
    provider: { anthropic: { options: { baseURL: `${server.url}/v1` } } },
    share: "disabled",
  };
  sandbox.write(SETTINGS, JSON.stringify(config));
  // It installs its plugin library as it starts.
  sandbox.write(".npmrc", "offline=true\n");
}

function addOwnHook(sandbox: Sandbox, program: string, event = "chat.message"): string {
  const source = `import { execFileSync } from "node:child_process";
    export const Own = async () => ({ "${event}": async () => void execFileSync("${program}") });`;
  sandbox.amend(SETTINGS, { plugin: [`file://${sandbox.write("own-plugin.js", source)}`] });
  return SETTINGS;
}

export const opencode: Agent = {
  name: "opencode",
  install: installOpencode,
  args: [],
  acp: { allow: "Allow once" },
  berthTool: (name, input = {}) => ({ name: `berth_${name}`, input }),
  shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
  harmless: { name: "todowrite", input: { todos: [] } },
  approval: { shows: /Permission required/, allow: "\r", deny: "\x1b" },
  delegation: (prompt, task) => {
    const input = { description: "Help", prompt: task, subagent_type: "general" };
    return [
      { prompt, replies: [{ tool: { name: "task", input } }, { text: "Delegated." }] },
      { prompt: task, replies: [{ text: "Helped." }] },
    ];
  },
  records: isFinishedTurn,
  addOwnHook,
};
