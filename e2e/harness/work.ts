// What a task's worktree holds, as an agent would leave it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export function writeIn(folder: string, files: Record<string, string>): void {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
}

export function readIn(folder: string, name: string): string {
  return readFileSync(join(folder, name), "utf8");
}

/** The repository's file that has these scripts. */
export function withScripts(scripts: Record<string, string>): Record<string, string> {
  const lines = Object.entries(scripts).map(
    ([kind, text]) => `${kind} = ${JSON.stringify(text)}\n`,
  );
  return { ".berth/config.toml": `[scripts]\n${lines.join("")}` };
}
