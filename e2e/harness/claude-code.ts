import { createRequire } from "node:module";

import type { Reply } from "../model/script.ts";
import { DUMMY_KEY, type ModelServer } from "../model/server.ts";
import { commandHook, type Agent } from "./agent.ts";
import type { Sandbox } from "./sandbox.ts";

const { resolve } = createRequire(import.meta.url);
const PINNED = resolve("@anthropic-ai/claude-code/bin/claude.exe");
/** It brings a Claude Code of its own. */
const ADAPTER = resolve("@agentclientprotocol/claude-agent-acp/dist/index.js");
const SETTINGS = ".claude/settings.json";

/** Gives a sandbox the pinned Claude Code, signed in to `server` and past its first-run dialogs. */
export function installClaudeCode(sandbox: Sandbox, server: ModelServer, trusted: string[]): void {
  sandbox.link("claude", PINNED);
  sandbox.nodeProgram("claude-agent-acp", ADAPTER);
  Object.assign(sandbox.env, {
    ANTHROPIC_BASE_URL: server.url,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
  });
  const state = {
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNotice: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
    projects: Object.fromEntries(trusted.map((path) => [path, { hasTrustDialogAccepted: true }])),
  };
  sandbox.write(".claude.json", JSON.stringify(state));
  sandbox.write(SETTINGS, '{"permissions":{"allow":["Write","Edit"]}}');
}

/** The path is relative, so the file lands wherever the agent was started. */
export function writeFile(file_path: string, content: string): Reply["tool"] {
  return { name: "Write", input: { file_path, content } };
}

export function bash(command: string, options: object = {}): Reply["tool"] {
  return { name: "Bash", input: { command, description: "Run a command", ...options } };
}

export const claudeCode: Agent = {
  name: "claude",
  install: installClaudeCode,
  args: ["--permission-mode", "manual"],
  acp: { mode: "default", allow: "Allow" },
  berthTool: (name, input = {}) => ({ name: `mcp__berth__${name}`, input }),
  shell: bash,
  harmless: bash("ls"),
  approval: { shows: /Do you want to proceed/, allow: "1", deny: "\x1b" },
  delegation: (prompt, task) => {
    const input = { description: "Help", prompt: task, subagent_type: "general-purpose" };
    return [
      { prompt, replies: [{ tool: { name: "Agent", input } }, { text: "Delegated." }] },
      { prompt: task, replies: [{ text: "Helped." }] },
      { prompt: "<task-notification>", replies: [{ text: "Delegated." }] },
    ];
  },
  // Of an unfinished reply it keeps what the stream began with.
  records: ({ purpose }) => purpose === "turn",
  addOwnHook: (sandbox, program, event = "UserPromptSubmit") => {
    sandbox.amend(SETTINGS, { hooks: commandHook(event, program) });
    return SETTINGS;
  },
};
