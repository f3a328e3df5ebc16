// What is shown of a tool's texts.

import type { Excerpt, ToolUse } from "../../api/generated";

/** The beginning of a long one has no closing fence. */
const FENCED = /^(`{3,})[^`\n]*\n([^]*?)(?:\n?\1\s*)?$/;
/** What a pair of fences can add to a text. */
const MOST_FENCE_BYTES = 40;

/** Agents wrap an output in a block of code for viewers that take it as Markdown. */
export function unfenced(text: string): string {
  const [, fence = "", inside] = FENCED.exec(text) ?? [];
  return inside === undefined || inside.includes(fence) ? text : inside;
}

/** Whether the output already shows the result. */
export function isResultRepeated({ result, output, printed }: ToolUse): boolean {
  const texts = output.flatMap((each) => (each.type === "text" ? each.text : []));
  return result !== null && [...texts, printed].some((shown) => shown && areAlike(shown, result));
}

/** Of long ones, only the beginning and the length are here to go by. */
function areAlike(shown: Excerpt, result: Excerpt): boolean {
  if (shown.text === result.text) return shown.bytes === result.bytes;
  const inside = unfenced(shown.text);
  if (shown.whole === null) {
    return result.whole === null && result.bytes > 0 && inside.trimEnd() === result.text.trimEnd();
  }
  const isFenced =
    inside !== shown.text && Math.abs(shown.bytes - result.bytes) <= MOST_FENCE_BYTES;
  return isFenced && result.text.startsWith(inside);
}

export interface PatchRun {
  kind: "added" | "removed" | "hunk" | "same";
  text: string;
}

const LINE_KINDS: Record<string, PatchRun["kind"]> = { "+": "added", "-": "removed", "@": "hunk" };

/** Neighbouring lines of one kind are one run, and so one element. */
export function patchRuns(patch: string): PatchRun[] {
  const runs: PatchRun[] = [];
  for (const line of patch.replace(/\r?\n$/, "").split(/\r?\n/)) {
    const [kind, last] = [LINE_KINDS[line.charAt(0)] ?? "same", runs.at(-1)];
    if (last?.kind === kind) last.text += `\n${line}`;
    else runs.push({ kind, text: line });
  }
  return runs;
}
