import { createRequire } from "node:module";

import { DUMMY_KEY, type ModelServer } from "../model/server.ts";
import type { Sandbox } from "./sandbox.ts";

const PINNED = createRequire(import.meta.url).resolve("@openai/codex/bin/codex.js");

/** Gives a sandbox the pinned Codex, signed in to `server` and past its first-run dialogs. */
export function installCodex(sandbox: Sandbox, server: ModelServer, trusted: string[]): void {
  sandbox.nodeProgram("codex", PINNED);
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
  sandbox.write(".codex/config.toml", `${config.join("\n")}\n`);
}
