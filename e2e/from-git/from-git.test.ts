// The two ways to get Berth from its repository. Each compiles it, so `npm test` runs neither.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { run } from "../../scripts/lib/command.ts";
import { cacheFolder, ROOT, targetFolder } from "../../scripts/lib/folders.ts";
import { onlyWindowOf } from "../harness/desktop.ts";
import { runATaskWithOwnBerth } from "../harness/headless.ts";
import { Sandbox } from "../harness/sandbox.ts";
import { eventually } from "../harness/waiting.ts";

/** Always the same, since cargo keeps a clone for each address. */
const REPOSITORY = join(cacheFolder(), "from-git", "berth.git");
const URL = pathToFileURL(REPOSITORY).href;
const AGENTS = ["claude", "codex", "gemini", "opencode", "agy", "copilot", "aider"];
/** How cargo and npm reach their registries and caches. */
const FOR_TOOLS = /^(CARGO_|RUST|npm_config_(cache|\w+config|registry)$)|PROXY$|SSL|CERT/i;

before(() => {
  rmSync(REPOSITORY, { recursive: true, force: true });
  run(["git", "clone", "--quiet", "--bare", "--single-branch", ROOT, REPOSITORY]);
});

/** A folder of links to every program on PATH but this machine's own agents. */
function programsWithoutAgents({ home }) {
  const links = join(home, "programs");
  mkdirSync(links, { recursive: true });
  const taken = new Set([...AGENTS, ...readdirSync(links)]);
  for (const folder of process.env.PATH.split(delimiter).filter(existsSync)) {
    for (const name of readdirSync(folder).filter((file) => !taken.has(file))) {
      symlinkSync(join(folder, name), join(links, name));
      taken.add(name);
    }
  }
  return links;
}

/** Runs a command as a sandbox's user, who is lent this one's tools and build cache. */
async function build(sandbox, [program, ...args], cwd = sandbox.home) {
  const env = {
    CARGO_HOME: join(homedir(), ".cargo"),
    RUSTUP_HOME: join(homedir(), ".rustup"),
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => FOR_TOOLS.test(name))),
    ...sandbox.env,
    CARGO_TARGET_DIR: targetFolder(),
    CARGO_INSTALL_ROOT: join(sandbox.home, ".local"),
    PATH: programsWithoutAgents(sandbox),
  };
  const [status] = await once(spawn(program, args, { cwd, env, stdio: "inherit" }), "exit");
  assert.equal(status, 0, `${program} failed`);
}

function sandboxFor(context) {
  const sandbox = new Sandbox();
  context.after(() => sandbox.dispose());
  return sandbox;
}

test("cargo install gives a headless Berth that runs a task", async (context) => {
  const sandbox = sandboxFor(context);
  sandbox.dropDesktop();
  await build(sandbox, ["cargo", "install", "--git", URL, "--locked", "berth", "berth-pty-host"]);
  await runATaskWithOwnBerth(sandbox);
});

test("npm start in a fresh clone opens the window", async (context) => {
  const sandbox = sandboxFor(context);
  const [clone, project] = [join(sandbox.home, "berth"), await sandbox.repository("shop")];
  await sandbox.git(sandbox.home, "clone", "--quiet", URL, clone);
  await build(sandbox, ["npm", "start", "--", project], clone);

  // It is the page that sets the title, once the core has answered.
  await eventually(async () => {
    assert.match((await onlyWindowOf(sandbox.processes())).title, /^shop /);
  });
  assert.equal(await sandbox.git(clone, "status", "--short"), "");
});
