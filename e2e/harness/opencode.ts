import { createRequire } from "node:module";

import { DUMMY_KEY, type ModelServer } from "../model/server.ts";
import type { Sandbox } from "./sandbox.ts";

const PINNED = createRequire(import.meta.url).resolve("opencode-ai/bin/opencode.exe");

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
    model: "anthropic/claude-sonnet-4-5",
    provider: { anthropic: { options: { baseURL: `${server.url}/v1` } } },
    share: "disabled",
  };
  sandbox.write(".config/opencode/opencode.json", JSON.stringify(config));
  // It installs its plugin library as it starts.
  sandbox.write(".npmrc", "offline=true\n");
}
