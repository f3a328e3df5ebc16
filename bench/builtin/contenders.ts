// How each agent is set up, and started with no interface and no questions.
import assert from "node:assert/strict";
import type { ChildProcessWithoutNullStreams as Child } from "node:child_process";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

import * as v from "valibot";

import { binary } from "../../e2e/harness/binaries.ts";
import { installClaudeCode } from "../../e2e/harness/claude-code.ts";
import { installCodex } from "../../e2e/harness/codex.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";
import type { InstallAgent } from "../../e2e/harness/scene.ts";
import type { Reply } from "../../e2e/model/script.ts";
import { DUMMY_KEY, LISTED_MODEL, type ModelServer } from "../../e2e/model/server.ts";
import { berthCall, claudeCall, codexCall } from "./calls.ts";
import { PROMPT, type Work } from "./task.ts";

export interface Runner {
  name: string;
  install: InstallAgent;
  argv: [program: string, ...args: string[]];
  call: (work: Work) => Reply["tool"];
  /** Does what it takes for the agent to do the task and exit. */
  drive: (child: Child, folder: string) => Promise<void> | void;
}

const Answer = v.object({ id: v.number(), result: v.record(v.string(), v.unknown()) });

async function driveOverAcp({ stdin, stdout }: Child, cwd: string): Promise<void> {
  const lines = createInterface(stdout)[Symbol.asyncIterator]();
  const call = async (id: number, method: string, params: object) => {
    stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    for (;;) {
      const { value, done } = await lines.next();
      assert.ok(!done, `it ended during ${method}`);
      const message: unknown = JSON.parse(value);
      if (v.is(v.object({ id: v.number() }), message)) return v.parse(Answer, message).result;
    }
  };
  await call(1, "initialize", { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await call(2, "session/new", { cwd, mcpServers: [] });
  const prompt = [{ type: "text", text: PROMPT }];
  assert.equal((await call(3, "session/prompt", { sessionId, prompt })).stopReason, "end_turn");
  stdin.end();
}

function installBerth(sandbox: Sandbox, server: ModelServer): void {
  sandbox.link("berth", binary("berth"));
  sandbox.env.MODEL_KEY = DUMMY_KEY;
  sandbox.configure(`
    [builtin]
    mode = "auto"
    [providers.scripted]
    format = "anthropic"
    url = "${server.url}/v1"
    key_variable = "MODEL_KEY"
    models = ["${LISTED_MODEL}"]`);
}

/** Without the Node script that would start it, and stay as its parent. */
function installNativeCodex(sandbox: Sandbox, server: ModelServer, trusted: string[]): void {
  installCodex(sandbox, server, trusted);
  const target = `${process.arch === "x64" ? "x86_64" : "aarch64"}-unknown-linux-musl`;
  const program = `@openai/codex-linux-${process.arch}/vendor/${target}/bin/codex`;
  sandbox.link("codex", createRequire(import.meta.url).resolve(program));
}

function closeInput({ stdin }: Child): void {
  stdin.end();
}

export const BERTH: Runner = {
  name: "Berth",
  install: installBerth,
  argv: ["berth", "agent"],
  call: berthCall,
  drive: driveOverAcp,
};

const UNASKED = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"];

export const CLAUDE_CODE: Runner = {
  name: "Claude Code",
  install: installClaudeCode,
  argv: ["claude", "--print", PROMPT, "--no-session-persistence", ...UNASKED],
  call: claudeCall,
  drive: closeInput,
};

export const CODEX: Runner = {
  name: "Codex",
  install: installNativeCodex,
  argv: ["codex", "exec", "--ephemeral", "--sandbox", "danger-full-access", PROMPT],
  call: codexCall,
  drive: closeInput,
};
