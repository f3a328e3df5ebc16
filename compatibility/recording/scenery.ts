// What the recordings take place in: a repository with a remote, and programs to stand in for others.
import { readFileSync } from "node:fs";

import { DAY_MS } from "../../e2e/harness/clock.ts";
import { withScripts } from "../../e2e/harness/work.ts";
import { HOME } from "../playing/stage.ts";
import type { Recorder } from "./recorder.ts";

export const SHOP = `${HOME}/shop`;

const GIT_SETTINGS = `[user]
name = Berth tests
email = tests@example.com
[init]
defaultBranch = main
templateDir =
`;

export const TALKER = "talker";

/** Its result is too long to be kept in its item. */
export const LONG_TURN = `thinks('Where?'); floods(1, 50); update('plan', entries => [
  { content => 'Look', priority => 'high', status => 'completed' }]); says('**Here.**'); spends(700)`;

/** Nothing may depend on the machine's memory, on the price table, or on upkeep coming due. */
const SETTINGS = `[limits]
free_memory_mb = 0
free_disk_mb = 0
[notifications]
desktop = false
[editor]
command = ["cat", "{file}"]
in_terminal = true
[upkeep]
every_hours = 720
call_days = 1
[prices.claude-sonnet-4-6]
input = 3
output = 15
[agents.${TALKER}]
acp_command = ["${TALKER}"]
`;

const PULL_REQUEST = JSON.stringify({
  number: 7,
  url: "https://example.com/pull/7",
  title: "Add a cart",
  state: "OPEN",
  isDraft: true,
  statusCheckRollup: [{ name: "test", conclusion: "SUCCESS", detailsUrl: "https://example.com/1" }],
});

const GH = `#!/bin/sh
if [ "$2" = create ]; then cat > ~/pull-request
elif [ -e ~/pull-request ]; then echo '${PULL_REQUEST}'
else echo "no pull requests found" >&2; exit 1
fi
`;

export function bashProgram(file: URL): string {
  return `#!/usr/bin/env bash\n${readFileSync(file, "utf8")}`;
}

/** It runs each prompt as Perl. Its conversation is named by an id, since only those are mapped. */
function acpStandIn(): string {
  const file = new URL("../../crates/cli/tests/cli/acp_stand_in.pl", import.meta.url);
  return readFileSync(file, "utf8").replace('"c$$"', '"of-$ENV{BERTH_SESSION}"');
}

export function standIns(): Record<string, string> {
  const claude = bashProgram(new URL("../../e2e/harness/stand-in.sh", import.meta.url));
  return {
    ".local/bin/claude": claude,
    ".local/bin/gh": GH,
    [`.local/bin/${TALKER}`]: acpStandIn(),
  };
}

function inFolder(folder: string, files: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]),
  );
}

export async function setScene(recorder: Recorder): Promise<void> {
  // At noon, so that no day ends during a run.
  await recorder.setClock(Date.now() - (Date.now() % DAY_MS) + DAY_MS / 2);
  await recorder.write({
    ...standIns(),
    ".gitconfig": GIT_SETTINGS,
    ".berth/config.toml": SETTINGS,
    "transcripts/.keep": "",
    "notes/plan.txt": "A folder that is no repository.\n",
    ...inFolder("shop", {
      "README.md": "# Shop\n",
      "src/prices.txt": "apple 1\npear 2\n",
      ".gitignore": ".env\n",
    }),
    ...inFolder("site", {
      ...withScripts({ setup: "test -e ~/ready", run: "echo Serving", check: "echo Checked" }),
    }),
  });
  await recorder.shell(`
    for name in shop site; do
      git init -q $name; git -C $name add --all; git -C $name commit -qm Start
    done
    git init -q --bare remote.git
    git -C shop remote add origin ~/remote.git; git -C shop push -qu origin main`);
}
