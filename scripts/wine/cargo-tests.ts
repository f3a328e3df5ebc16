// Runs one of cargo's test executables, less the tests that Wine cannot run.
import type { TestExecutable } from "./executables.ts";
import type { Prefix } from "./prefix.ts";

const NO_GIT = "It needs Git for Windows, which Debian does not package.";
const UNIX_ONLY = "They are written for a Unix shell. cli/portable stands in for them.";

/** An executable or one of its tests, with the reason. */
export const BEYOND_WINE: Record<string, string> = {
  "cli/portable a_terminal_carries_keys_its_size_and_a_programs_last_words":
    "Wine's ConPTY carries no input or output, and cannot be resized.",
  "cli/portable a_task_with_a_long_path_is_closed_and_comes_back_with_its_work": NO_GIT,
  "cli/portable a_script_is_run_by_sh_and_stops_at_its_first_failure": NO_GIT,
  "cli/portable windows::closing_a_task_deletes_nothing_through_a_junction": `${NO_GIT} Wine has no junctions.`,
  "cli/portable windows::cmd_expands_no_variable_in_an_argument":
    "Wine's cmd expands a line twice, and Microsoft's once.",
  "cli/cli": UNIX_ONLY,
  "git/worktrees": UNIX_ONLY,
  "process/run": UNIX_ONLY,
  "pty-host/protocol": UNIX_ONLY,
  "the window": "It needs WebView2.",
};

export function passesUnderWine(prefix: Prefix, { name, path, folder }: TestExecutable): boolean {
  if (name in BEYOND_WINE) return true;
  const skipped = Object.keys(BEYOND_WINE)
    .filter((entry) => entry.startsWith(`${name} `))
    .flatMap((entry) => ["--skip", entry.slice(name.length + 1)]);
  const { status, stdout, stderr } = prefix.run([path, "--exact", ...skipped], folder);
  const summary = /^test result: (.*)/m.exec(stdout)?.[1] ?? `ended with ${status}`;
  console.log(`${name.padEnd(28)}${summary}`);
  if (status !== 0) console.log(stdout + stderr);
  return status === 0;
}
