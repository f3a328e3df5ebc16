import { createRequire } from "node:module";

import type { Reply } from "../model/script.ts";
import { DUMMY_KEY, type ModelServer } from "../model/server.ts";
import type { Sandbox } from "./sandbox.ts";

const PINNED = createRequire(import.meta.url).resolve("@anthropic-ai/claude-code/bin/claude.exe");

/** Gives a sandbox the pinned Claude Code, signed in to `server` and past its first-run dialogs. */
export function installClaudeCode(sandbox: Sandbox, server: ModelServer, trusted: string[]): void {
  sandbox.link("claude", PINNED);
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
  sandbox.write(".claude/settings.json", '{"permissions":{"allow":["Write","Edit"]}}');
}

/** The path is relative, so the file lands wherever the agent was started. */
export function writeFile(file_path: string, content: string): Reply["tool"] {
  return { name: "Write", input: { file_path, content } };
}
