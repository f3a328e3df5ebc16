import { createRequire } from "node:module";

import { DUMMY_KEY, type ModelServer } from "../model/server.ts";
import type { Sandbox } from "./sandbox.ts";

const PINNED = createRequire(import.meta.url).resolve("@google/gemini-cli/bundle/gemini.js");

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
  sandbox.write(".gemini/settings.json", JSON.stringify(SETTINGS));
  sandbox.write(".gemini/trustedFolders.json", JSON.stringify(folders));
}
