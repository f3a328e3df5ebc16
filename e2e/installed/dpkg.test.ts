// What dpkg does to a Berth that is in use.
import assert from "node:assert/strict";
import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach } from "node:test";

import { binary } from "../harness/binaries.ts";
import { Cli } from "../harness/cli.ts";
import { isRunning } from "../harness/processes.ts";
import { sceneTest } from "../harness/scene.ts";
import { eventually } from "../harness/waiting.ts";
import { DESKTOP_ENTRY, dpkgAsRoot, packageFile, system, useDefaultFolders } from "./packages.ts";

const COUNT = 'n=0; until [ -e ~/stop ]; do n=$((n + 1)); echo $n; sleep 0.05; done; echo "of $n"';

afterEach(() => dpkgAsRoot("--install", packageFile(".deb")));

/** The same deb, as if it had been built again just now. */
async function laterDeb({ home }) {
  const [tree, deb] = [join(home, "later"), join(home, "later.deb")];
  await system("dpkg-deb", "--raw-extract", packageFile(".deb"), tree);
  const now = new Date();
  utimesSync(join(tree, "usr", "bin", "berth"), now, now);
  await system("dpkg-deb", "--root-owner-group", "-Znone", "--build", tree, deb);
  return deb;
}

/** Starts a session that prints without a break. The result ends it, and checks that all is there. */
async function startCounting({ sandbox, berth }) {
  const session = await berth.start("--", "sh", "-c", COUNT);
  await berth.shows(session, /^2$/);
  return async () => {
    sandbox.write("stop", "");
    await berth.shows(session, /^of \d+$/);
    const lines = (await berth.run("capture", "--scrollback", session)).trim().split("\n");
    const numbers = lines.slice(0, -1).map((_, index) => `${index + 1}`);
    assert.deepEqual(lines, [...numbers, `of ${numbers.length}`]);
  };
}

sceneTest("an upgrade under the open window replaces the core, and no session", async (scene) => {
  const { sandbox, berth } = scene;
  const { app } = await scene.launchWithTasks("work");
  const deb = await laterDeb(sandbox);
  const lostNothing = await startCounting(scene);
  const sessions = await berth.sessions();
  const build = async () => JSON.parse(await berth.run("status", "--json")).build;
  const before = await build();

  await dpkgAsRoot("--install", deb);
  await eventually(async () => assert.notEqual(await build(), before));
  assert.deepEqual(await berth.sessions(), sessions);
  await lostNothing();

  // The old window goes on with the new core, and a new window finds the same shell.
  await berth.send(sessions[0].id, "echo still $$\r");
  await app.page.shows("terminal", new RegExp(`^still ${sessions[0].pid}$`));
  await app.quit();
  await (await scene.launch()).page.shows("terminal", new RegExp(`^still ${sessions[0].pid}$`));
});

sceneTest("removing and purging leave the data, the worktrees and the sessions", async (scene) => {
  const { sandbox, berth } = scene;
  const state = useDefaultFolders(sandbox);
  const settings = sandbox.write(".config/berth/config.toml", "# mine\n");
  const task = await berth.newTask(await sandbox.repository("shop"), "work");
  writeFileSync(join(task.worktree, "draft.txt"), "not committed");
  const lostNothing = await startCounting(scene);
  const [tasks, sessions] = [await berth.tasks(), await berth.sessions()];

  for (const action of ["--remove", "--purge"]) await dpkgAsRoot(action, "berth");
  assert.deepEqual([binary("berth"), DESKTOP_ENTRY, "/usr/lib/Berth"].filter(existsSync), []);
  assert.ok(sessions.every(({ pid }) => isRunning(pid)));
  assert.equal(readFileSync(join(task.worktree, "draft.txt"), "utf8"), "not committed");
  assert.equal(readFileSync(settings, "utf8"), "# mine\n");
  // Berth's own copy, through which agents' hooks go on reporting.
  const leftBehind = new Cli(sandbox, join(state, "bin", "current", "berth"));
  assert.deepEqual(await leftBehind.sessions(), sessions);

  await dpkgAsRoot("--install", packageFile(".deb"));
  assert.deepEqual([await berth.tasks(), await berth.sessions()], [tasks, sessions]);
  await lostNothing();
});
