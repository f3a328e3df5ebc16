// Each piece of work as a call of each agent's own tools.
import { bash, writeFile } from "../../e2e/harness/claude-code.ts";
import type { Reply } from "../../e2e/model/script.ts";
import type { Step, Work } from "./task.ts";

export function berthCall(work: Step): Reply["tool"] {
  const { kind, shows: _, ...input } = work;
  if (work.kind === "read") return { name: kind, input: { path: work.path, ...work.lines } };
  return { name: kind === "run" ? "shell" : kind, input };
}

function asCommand(work: Exclude<Work, { kind: "edit" | "write" }>): string {
  if (work.kind === "run") return work.command;
  if (work.kind === "list") return `ls ${work.path}`;
  if (work.kind === "search") return `rg -n '${work.pattern}' ${work.path}`;
  if (!work.lines) return `cat ${work.path}`;
  const { offset, limit } = work.lines;
  return `sed -n '${offset},${offset + limit - 1}p' ${work.path}`;
}

/** It offers no tool that lists or searches. */
export function claudeCall(work: Work): Reply["tool"] {
  if (work.kind === "write") return writeFile(work.path, work.content);
  if (work.kind === "read") return { name: "Read", input: { file_path: work.path, ...work.lines } };
  if (work.kind !== "edit") return bash(asCommand(work));
  const input = { file_path: work.path, old_string: work.old, new_string: work.new };
  return { name: "Edit", input };
}

function marked(mark: string, text: string): string[] {
  return text
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => mark + line);
}

function asPatch(work: Extract<Work, { kind: "edit" | "write" }>): string {
  const lines =
    work.kind === "write"
      ? [`*** Add File: ${work.path}`, ...marked("+", work.content)]
      : [`*** Update File: ${work.path}`, "@@", ...marked("-", work.old), ...marked("+", work.new)];
  return ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
}

/** It calls its tools from a script, which here hands back a command's output and no more. */
export function codexCall(work: Work): Reply["tool"] {
  const result =
    work.kind === "edit" || work.kind === "write"
      ? `await tools.apply_patch(${JSON.stringify(asPatch(work))})`
      : `(await tools.exec_command(${JSON.stringify({ cmd: asCommand(work) })})).output`;
  return { name: "exec", namespace: "functions", input: `text(${result})` };
}
