import { createRequire } from "node:module";

import { DUMMY_KEY, type ModelServer } from "../model/server.ts";
import { commandHook, isFinishedTurn, type Agent } from "./agent.ts";
import type { Sandbox } from "./sandbox.ts";

const PINNED = createRequire(import.meta.url).resolve("@google/gemini-cli/bundle/gemini.js");
const SETTINGS_FILE = ".gemini/settings.json";

const SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  // Left to choose, it first asks another model which one to use.
  model: { name: "gemini-2.5-pro" },
};

/** Gives a sandbox the pinned Gemini CLI, signed in to `server` and past its first-run dialogs. */
export function installGemini(sandbox: Sandbox, server: ModelServer, trusted: string[]): void {
  sandbox.nodeProgram("gemini", PINNED);
  Object.assign(sandbox.env, { GOOGLE_GEMINI_BASE_URL: server.url, GEMINI_API_KEY: DUMMY_KEY });
  const folders = Object.fromEntries(trusted.map((path) => [path, "TRUST_FOLDER"]));
  sandbox.write(SETTINGS_FILE, JSON.stringify(SETTINGS));
  sandbox.write(".gemini/trustedFolders.json", JSON.stringify(folders));
}

export const gemini: Agent = {
  name: "gemini",
  install: installGemini,
  args: [],
  acp: { allow: "Allow" },
  berthTool: (name, input = {}) => ({ name: `mcp_berth_${name}`, input }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  harmless: { name: "glob", input: { pattern: "*.md" } },
  approval: { shows: /Allow execution of/, allow: "1", deny: "3" },
  delegation: (prompt, task) => {
    const invoke = { name: "invoke_agent", input: { agent_name: "generalist", prompt: task } };
    const complete = { name: "complete_task", input: { result: { response: "Helped." } } };
    return [
      { prompt, replies: [{ tool: invoke }, { text: "Delegated." }] },
      { prompt: task, replies: [{ tool: complete }] },
    ];
  },
  records: isFinishedTurn,
  addOwnHook: (sandbox, program, event = "BeforeAgent") => {
    sandbox.amend(SETTINGS_FILE, { hooks: commandHook(event, program) });
    return SETTINGS_FILE;
  },
};
