import type { Script, ScriptKind, Scripts } from "../api/generated";

export const KINDS: Record<ScriptKind, { name: string; runs: string }> = {
  setup: { name: "Setup", runs: "In each new worktree, before its agent" },
  run: { name: "Run", runs: "When you ask" },
  check: { name: "Check", runs: "Before landing, and when you ask" },
  teardown: { name: "Teardown", runs: "Before a worktree is removed" },
};

export function scriptOf(scripts: Scripts | undefined, kind: ScriptKind): Script | undefined {
  return scripts?.scripts.find((script) => script.kind === kind);
}

export function unapprovedOf(scripts: Scripts | undefined, only?: ScriptKind): Script[] {
  const all = scripts?.scripts ?? [];
  return all.filter(({ kind, is_approved }) => !is_approved && kind === (only ?? kind));
}
