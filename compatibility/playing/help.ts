// Every command and flag, read from `--help`.
import { binary } from "../../e2e/harness/binaries.ts";
import type { Sandbox } from "../../e2e/harness/sandbox.ts";

/** By command. A flag that takes a value ends in `=`, and each that it lists follows that. */
export type Commands = Record<string, { flags: string[] }>;

/** Each entry of a section, on one line. */
function entries(help: string, heading: string): string[] {
  const section = help.split("\n\n").find((part) => part.startsWith(`${heading}:\n`)) ?? "";
  return section
    .split(/\n(?= {2,6}\S)/)
    .slice(1)
    .map((entry) => entry.trim().replace(/\s*\n\s*/g, " "));
}

function choices(entry: string): string[] {
  return /\[possible values: (.*?)\]/.exec(entry)?.[1]?.split(", ") ?? [];
}

function spellings(option: string): string[] {
  const [, names = "", value] = /^((?:-\w, )?--[\w-]+)( <)?/.exec(option) ?? [];
  const endings = value ? ["=", ...choices(option).map((choice) => `=${choice}`)] : [""];
  return names.split(", ").flatMap((name) => endings.map((ending) => name + ending));
}

export async function readCommands(sandbox: Sandbox, words: string[] = []): Promise<Commands> {
  const help = await sandbox.run(binary("berth"), [...words, "-h"]);
  const flags = [
    ...entries(help, "Options").flatMap(spellings),
    ...entries(help, "Arguments").flatMap(choices),
  ];
  const commands: Commands = { [["berth", ...words].join(" ")]: { flags } };
  for (const [name = ""] of entries(help, "Commands").map((entry) => entry.split(" "))) {
    if (name !== "help") Object.assign(commands, await readCommands(sandbox, [...words, name]));
  }
  return commands;
}
