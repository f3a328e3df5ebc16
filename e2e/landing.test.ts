import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { Puppet } from "./harness/puppet.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";
import { readIn, withScripts, writeIn } from "./harness/work.ts";

const until = (file: string) => `until [ -e ~/${file} ]; do sleep 0.05; done`;

sceneTest(
  "an approved setup goes before the agent, and a server's port is a link",
  async (scene) => {
    const { sandbox } = scene;
    const setup = `echo installing; ${until("installed")}; test -e ~/sound`;
    const run = "serve # <b>\u202e";
    sandbox.script("claude", "echo the agent has started; exec cat");
    sandbox.script("xdg-open", 'echo "$1" >> ~/opened');
    const server = `require("net").createServer().listen(process.env.PORT, "127.0.0.1");
    console.log("on", process.env.PORT);`;
    sandbox.nodeProgram("serve", sandbox.write("serve.cjs", server));
    await scene.berth.run(
      "project",
      "add",
      await sandbox.repository("shop", withScripts({ setup, run })),
    );
    const { page } = await scene.launch();

    await page.click("New task");
    await page.lists("scripts", [setup, "serve # <b>\\u{202e}"]);
    await page.click("Approve these scripts");
    await page.lists("scripts", []);
    await page.type("Add a cart", Key.ENTER);
    await page.shows("terminal", /^installing$/);
    await page.shows("tasks", /Setting up/);

    const installed = sandbox.write("installed", "");
    await page.shows("alerts", /The setup failed\s+The agent has not started/);
    await page.offers("Start the agent anyway");
    rmSync(installed);
    sandbox.write("sound", "");
    await page.click("Run again");
    await page.shows("main", /Setting up/);
    await eventually(async () => assert.deepEqual(await page.texts("outcome"), []));
    await page.focusedSession();
    sandbox.write("installed", "");
    await page.shows("terminal", /^the agent has started$/);
    await page.focusedSession();

    const [{ worktree }] = await scene.berth.tasks();
    writeIn(worktree, withScripts({ setup, run: "serve" }));
    await page.shows("landing", /Ready to land/);
    await page.click("Run");
    await page.shows("dialog", /Not approved\s+serve$/);
    await page.click("Approve and run");
    const [, port] = await page.shows("terminal", /^on (\d+)$/);
    await page.click(`:${port}`);
    const address = `http://localhost:${port}/`;
    await eventually(() => assert.deepEqual(sandbox.lines("opened"), [address]));
  },
);

sceneTest(
  "a landing is cancelled, fails its checks, is handed back, lands and is undone",
  async (scene) => {
    const { sandbox } = scene;
    const check = `echo checking; ${until("checked")}; test -e fixed || { echo 2 tests failed; exit 1; }`;
    const shop = await sandbox.repository("shop", withScripts({ check }));
    const puppet = await Puppet.start(scene, shop, "cart");
    puppet.turn("done");
    const { page } = await scene.launch();
    await page.click("cart");
    await page.shows("landing", /Nothing to land yet/);
    writeIn(puppet.task.worktree, { "cart.txt": "one\ntwo\n" });
    await page.shows("landing", /Ready to land on main/);
    await page.shows("tasks", /\+2/);

    await page.shortcut("land");
    await page.shows("dialog", /Uncommitted changes are committed first/);
    await page.lists("scripts", [check]);
    await page.click("Approve this script");
    await page.click("Land");
    await page.click("Watch the checks");
    await page.shows("terminal", /^checking$/);
    await page.click("Cancel landing");
    await page.shows("landing", /cancelled/);

    sandbox.write("checked", "");
    await page.click("Land…");
    await page.click("Land");
    await page.shows("landing", /Its checks failed/);
    await page.click("Hand back to the agent");
    await page.shows("terminal", /^got \d+: .*2 tests failed/);
    writeIn(puppet.task.worktree, { fixed: "" });
    puppet.turn("done");
    await page.shows("landing", /The agent has worked on it since/);
    assert.equal(await sandbox.git(shop, "log", "--format=%s"), "Start");

    await page.click("Land again…");
    await page.click("Squash");
    await page.fill("Commit message", "Add a cart");
    await page.type(Key.ENTER);
    await page.shows("landing", /Landed on main/);
    assert.equal(await sandbox.git(shop, "log", "--format=%s"), "Add a cart\nStart");
    assert.equal(readIn(shop, "cart.txt"), "one\ntwo\n");

    await page.click("Undo landing");
    await page.shows("landing", /Ready to land on main[^]*undone/);
    assert.equal(await sandbox.git(shop, "log", "--format=%s"), "Start");
    assert.equal(existsSync(join(shop, "cart.txt")), false);
  },
);

sceneTest("tasks land in the chosen order, and a clash is known beforehand", async (scene) => {
  const { sandbox } = scene;
  const { app, tasks } = await scene.launchWithTasks("blue", "docs", "red");
  const { page } = app;
  const shop = join(sandbox.home, "shop");
  writeIn(tasks[1].worktree, { "guide.md": "Read me\n" });
  writeIn(tasks[2].worktree, { "README.md": "red\n" });
  await scene.berth.run("turn", "mark", tasks[2].id);
  writeIn(tasks[0].worktree, { "README.md": "blue\n" });
  await page.shows("landing", /Conflicts with “red” in README\.md/);

  await page.pick("Land several tasks");
  await page.shows("dialog", /Each is checked on top of the one before/);
  await page.click("docs");
  await page.click("red");
  await page.click("Land blue later");
  await page.click("Land blue later");
  await page.shows("dialog", /^blue\s+Will conflict with “red”/);
  await page.click("Rebase");
  await page.click("Close after landing");
  await page.click("Land 3 tasks");

  await page.shows("landing", /It conflicts with main\s+README\.md/);
  await page.lists("tasks", ["blue"]);
  await page.offers("Hand back to the agent");
  assert.equal(await sandbox.git(shop, "log", "--format=%s"), "red\ndocs\nStart");
  assert.equal(readIn(shop, "README.md"), "red\n");
  assert.equal(readIn(tasks[0].worktree, "README.md"), "blue\n");
});

const GH = `case "$2" in
  create) echo "$@" > ~/created; echo https://example.com/shop/pull/8 ;;
  *) [ -e ~/created ] && exec cat ~/request.json; echo no pull requests found >&2; exit 1 ;;
esac`;

function pullRequest(status: string, conclusion: string): string {
  const check = { __typename: "CheckRun", name: "tests", status, conclusion };
  const url = "https://example.com/shop/pull/8";
  const request = { number: 8, url, title: "Search", state: "OPEN", isDraft: false };
  return JSON.stringify({ ...request, statusCheckRollup: [check] });
}

sceneTest(
  "tasks start from a pull request or a branch, and one opens a pull request",
  async (scene) => {
    const { sandbox } = scene;
    sandbox.script("claude", 'git --no-pager log -1 --format="on: %s"; exec cat');
    const origin = await sandbox.repository("origin");
    for (const ref of ["refs/pull/7/head", "refs/heads/search"]) {
      const commit = await sandbox.git(
        origin,
        "commit-tree",
        "-p",
        "main",
        "-m",
        ref,
        "main^{tree}",
      );
      await sandbox.git(origin, "update-ref", ref, commit);
    }
    await sandbox.git(sandbox.home, "clone", "--quiet", origin, "shop");
    await scene.berth.run("project", "add", join(sandbox.home, "shop"));
    const { page } = await scene.launch();
    const start = async (source: string, field: string, text: string) => {
      await page.click("New task");
      await page.click("Work on");
      await page.click(source);
      await page.fill(field, text);
      await page.type(Key.TAB, `from ${field}`, Key.ENTER);
    };
    await start("A pull request", "Pull request", "#7");
    await page.shows("terminal", /^on: refs\/pull\/7\/head$/);
    await start("An existing branch", "Branch", "origin/search");
    await page.shows("terminal", /^on: refs\/heads\/search$/);
    await page.shows("landing", /Nothing to land yet|Ready to land/);
    assert.doesNotMatch((await page.texts("landing")).join(), /request/i, "gh is not installed");

    sandbox.script("gh", GH);
    sandbox.write("request.json", pullRequest("IN_PROGRESS", ""));
    const { worktree } = (await scene.berth.tasks())[1];
    await sandbox.git(worktree, "commit", "--allow-empty", "--message=More");
    await page.pick("Open or show the pull request");
    await page.fill("Title", "Search");
    await page.click("Push and open");
    await page.shows("dialog", /Pull request #8[^]*tests\s+Pending/);
    assert.match(sandbox.read("created"), /Search/);
    assert.equal(await sandbox.git(origin, "log", "-1", "--format=%s", "search"), "More");

    sandbox.write("request.json", pullRequest("COMPLETED", "FAILURE"));
    await page.click("Refresh");
    await page.shows("dialog", /tests\s+Failed/);
    await page.click("Done");
    await page.shows("landing", /#8 open\s+1 of 1 failed/);
  },
);
