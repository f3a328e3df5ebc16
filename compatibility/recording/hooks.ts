// The hooks that an agent was launched with, run as that agent would run them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { JsonObject } from "../comparing/json.ts";
import type { Stage } from "../playing/stage.ts";
import type { Command } from "../playing/steps.ts";
import { present } from "./conversation/worker.ts";

export const AGENTS = ["claude", "codex", "gemini", "opencode"] as const;
export type AgentName = (typeof AGENTS)[number];

/** Takes the event and its further fields. */
export type Hook = (event: string, fields?: JsonObject) => Command;

/** Where each is told of its hooks, beside its arguments. */
function settingsOf(agent: AgentName, launch: string, env: Record<string, string>): string {
  const read = (...path: (string | undefined)[]) =>
    readFileSync(join(...path.map(present)), "utf8");
  if (agent === "claude") return read(/^--settings\n(.*)/m.exec(launch)?.[1]);
  if (agent === "gemini") return read(env.GEMINI_CLI_HOME, ".gemini/settings.json");
  if (agent === "codex") return launch;
  assert.match(
    read(env.BERTH_HOME, "agents/opencode-plugin.js"),
    /PROGRAM, \["hook", "opencode"\]/,
  );
  return `'${env.BERTH_PROGRAM}' hook opencode`;
}

/** From what listener.sh has written down. */
export function hookOf(stage: Stage, agent: AgentName): Hook {
  const launch = stage.sandbox.read(`launch-${agent}`);
  const variables = launch.matchAll(/^((?:BERTH|GEMINI)_\w+)=(.*)/gm);
  const env = Object.fromEntries([...variables].map(([, name = "", value = ""]) => [name, value]));
  const command = present(/'[^']+' hook \w+/.exec(settingsOf(agent, launch, env)))[0];
  return (event, fields) => {
    const input = JSON.stringify({ hook_event_name: event, session_id: agent, ...fields });
    return stage.movedOut({ argv: ["sh", "-c", command], env, input });
  };
}
