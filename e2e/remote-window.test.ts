import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { ROOT } from "../scripts/lib/folders.ts";
import { Api } from "./harness/api.ts";
import { ACP_STAND_IN, AgentView, installAcpStandIn } from "./harness/conversation.ts";
import { atNoon, PRICED, spend } from "./harness/cost.ts";
import * as desktop from "./harness/desktop.ts";
import { press } from "./harness/desktop.ts";
import { Notifications } from "./harness/notifications.ts";
import type { Page } from "./harness/page.ts";
import { Puppet } from "./harness/puppet.ts";
import { Desk } from "./harness/review.ts";
import type { Scene } from "./harness/scene.ts";
import {
  asOlderRelease,
  copyPrograms,
  makeTarball,
  OLDER_RELEASE,
  RELEASE,
} from "./harness/ssh-releases.ts";
import { type Remote, remoteTest } from "./harness/ssh.ts";
import { copy, dropOnAgentView, pickUpFiles } from "./harness/terminal-desktop.ts";
import { eventually } from "./harness/waiting.ts";
import { readIn, writeIn } from "./harness/work.ts";

const NOTICED_WITHIN_MS = 15_000;

/** Opens the window with the shell task "near" on this machine and "far", in front, on the other. */
async function launchWithBoth(scene: Scene, remote: Remote) {
  await remote.add();
  const far = await remote.there.berth.newTask(await remote.sandbox.repository("shop"), "far");
  const { app, tasks } = await scene.launchWithTasks("near");
  await app.page.click("far");
  await eventually(async () => assert.equal(await app.page.focusedSession(), far.session));
  await app.page.shows("terminal", /^\$$/);
  return { app, page: app.page, near: tasks[0], far };
}

async function addInDialog(page: Page, name: string): Promise<void> {
  await page.focusedField("Name");
  await page.type(name, Key.ENTER);
}

remoteTest(
  "a machine is added, trusted and installed in the window, and takes a task",
  { hostKey: "unknown", hasBerth: false },
  async (scene, remote) => {
    const shop = await remote.sandbox.repository("shop");
    remote.sandbox.script("claude", 'echo "the agent in $HOME runs"; exec cat');
    const { page } = await scene.launch();
    await page.click("Add a machine");
    await addInDialog(page, "box");

    await page.shows("dialog", /authenticity of host[^]*SHA256:/);
    // A second Enter must trust nothing.
    await page.type(Key.ENTER);
    assert.equal(readFileSync(remote.knownHosts, "utf8"), "");
    await page.click("Yes");
    await page.shows("dialog", /Install Berth on box\?[^]*This machine's own programs/);
    await page.shows("dialog", new RegExp(`Where\\s+${remote.sandbox.home}/`));
    assert.match(readFileSync(remote.knownHosts, "utf8"), /^box /);

    await page.fill("Or from a tarball", join(scene.sandbox.home, "absent.tar.gz"));
    await page.type(Key.ENTER);
    await page.shows("alerts", /absent\.tar\.gz/);
    await page.fill("Or from a tarball", Key.BACK_SPACE);
    await page.click("Install");
    await page.shows("dialog", /box is connected/);

    await page.click("Add a project");
    await page.fill("Project folder on box", "~/shop");
    await page.type(Key.ENTER);
    await page.shows("projects", /shop\s+box/);
    await page.shows("main", new RegExp(`^box:${shop}$`));
    await page.shortcut("newTask");
    await page.shows("dialog", /Claude Code[^]*shop on box/);
    await page.type("Begin", Key.ENTER);
    await page.shows("terminal", new RegExp(`^the agent in ${remote.sandbox.home} runs$`));
    assert.deepEqual(await scene.berth.tasks(), []);

    await page.pick("Show machines");
    await page.click("Remove box");
    await page.shows("dialog", /Nothing there is stopped/);
    await page.click("Remove");
    await page.shows("dialog", /No other machine yet/);
    await page.lists("tasks", []);
    assert.equal((await remote.there.berth.sessions()).length, 1);
  },
);

remoteTest(
  "a question from a reconnect waits for a click, and leaves the keyboard alone",
  { passphrase: "open sesame" },
  async (scene, remote) => {
    const { app, tasks } = await scene.launchWithTasks("near");
    const { page } = app;
    await page.pick("Add a machine");
    await addInDialog(page, "box");
    await page.shows("dialog", /Enter passphrase for key/);
    await page.focusedField("Answer");
    await page.type("open sesame", Key.ENTER);
    await page.shows("dialog", /box is connected/);
    await page.type(Key.ESCAPE);

    remote.network.cut();
    await page.shows("statusBar", /box is unreachable/);
    remote.network.restore();
    await page.shows("statusBar", /box needs an answer/);
    await page.lists("dialog", []);
    assert.equal(await page.focusedSession(), tasks[0].session);

    await page.click("box Has a question");
    await page.focusedField("Answer");
    await page.type("open sesame", Key.ENTER);
    await page.shows("dialog", /box is connected/);
  },
);

remoteTest("a remote task asks for attention, is reviewed and lands", {}, async (scene, remote) => {
  const shop = await remote.sandbox.repository("shop");
  const puppet = await Puppet.start(remote.there, shop, "cart");
  await remote.add();
  const { app } = await scene.launchWithTasks("near");
  const { page } = app;
  writeIn(puppet.task.worktree, { "cart.txt": "one\n" });
  puppet.turn("done", "The cart is in.");
  await page.shows("inbox", /cart\s+box[^]*The cart is in\./);

  await page.shortcut("nextWaiting");
  await eventually(async () => assert.equal(await page.focusedSession(), puppet.session));
  await page.type("thanks", Key.ENTER);
  await page.shows("terminal", /^got 1: thanks$/);
  await page.lists("inbox", []);

  const desk = new Desk(app);
  await desk.open();
  await desk.changes(["+one"]);
  await page.click("Land…");
  await page.click("Land");
  await page.shows("landing", /Landed on main/);
  assert.equal(readIn(shop, "cart.txt"), "one\n");
});

remoteTest("a file there is edited, and output there is found", {}, async (scene, remote) => {
  const { page, near, far } = await launchWithBoth(scene, remote);
  await page.runInShell("echo needle-$((6 * 7))");
  await page.shows("terminal", /^needle-42$/);
  const before = readIn(far.worktree, "README.md");
  await page.edit("README.md");
  await page.type("far ");
  await page.chord([Key.CONTROL], "s");
  await eventually(() => assert.equal(readIn(far.worktree, "README.md"), `far ${before}`));
  assert.equal(readIn(near.worktree, "README.md"), before);

  await page.click("near");
  await page.shortcut("search");
  await page.type("needle-42");
  await page.shows("dialog", /far[^]*needle-42/);
});

remoteTest("an image goes to the machine, and a port comes from it", {}, async (scene, remote) => {
  const { sandbox } = scene;
  sandbox.script("xdg-open", 'echo "$1" >> ~/opened');
  const server = `require("http").createServer((_, reply) => reply.end("from the box"))
    .listen(0, "127.0.0.1", function () { console.log("on", this.address().port); });`;
  remote.sandbox.nodeProgram("serve", remote.sandbox.write("serve.cjs", server));
  const { page } = await launchWithBoth(scene, remote);

  const png = readFileSync(join(ROOT, "src-tauri", "icons", "32x32.png"));
  await copy(sandbox, png, { type: "image/png" });
  await page.type("cp ");
  await press("ctrl+shift+v");
  await page.shows("terminal", new RegExp(`cp ${remote.sandbox.home}/`));
  await page.type("~/pasted.png", Key.ENTER);
  await eventually(() => {
    const pasted = readFileSync(join(remote.sandbox.home, "pasted.png"));
    // The signature, the width and the height.
    assert.deepEqual(pasted.subarray(0, 24), png.subarray(0, 24));
  });

  await copy(sandbox, `file://${sandbox.write("notes.txt", "")}\r\n`, { type: "text/uri-list" });
  await press("ctrl+shift+v");
  await page.shows("toasts", /on box, which cannot read this machine's files/);

  await page.runInShell("serve");
  const [, port] = await page.shows("terminal", /^on (\d+)$/);
  await page.click(`:${port}`);
  const address = await eventually(() => sandbox.lines("opened")[0] ?? assert.fail("not opened"));
  // Both machines have one loopback here, so a forward cannot have the same number.
  assert.notEqual(new URL(address).port, port);
  assert.equal(await (await fetch(address)).text(), "from the box");
});

remoteTest("cost adds up across machines, each with its own budget", {}, async (scene, remote) => {
  for (const each of [scene, remote.there]) {
    atNoon(each);
    each.sandbox.configure(PRICED);
  }
  await remote.there.berth.status();
  const { page, near, far } = await launchWithBoth(scene, remote);
  await spend(scene, { cwd: near.worktree, calls: 1 });
  await spend(remote.there, { cwd: far.worktree, calls: 2 });
  await page.click("Today $3.00");
  await page.shows("dialog", /This machine\s+\$1\.00\s+1 call\s+box\s+\$2\.00\s+2 calls/);

  await page.click("Budgets");
  await page.fill("Limit for Today on box", "2");
  await page.type(Key.ENTER);
  await page.shows("dialog", /Today on this machine\s+\$1\.00\s+Today on box\s+Spent/);
  await page.click("Close");
  await page.shows("alerts", /Today's budget on box is spent/);
  await page.click("near");
  await page.lists("alerts", []);

  remote.network.cut();
  await page.shows("statusBar", /box is unreachable/);
  await page.click("Today $3.00");
  await page.shows("dialog", /box\s+\$2\.00\s+not current\s+No answer from box/);
});

remoteTest("a_dead_ssh_link_never_freezes_the_window", {}, async (scene, remote) => {
  const { page, near, far } = await launchWithBoth(scene, remote);
  await page.runInShell("until [ -e ~/go ]; do sleep 0.05; done; echo went $((1 + 1))");
  await remote.there.berth.shows(far.session, /^\$ until .*\)\)$/);

  remote.network.blackHole();
  const lostAt = performance.now();
  remote.sandbox.write("go", "");
  // Calls to the other machine now hang, and nothing has noticed yet.
  await page.click("near");
  await eventually(async () => assert.equal(await page.focusedSession(), near.session));
  await page.runInShell("echo here $((2 + 2))");
  await page.shows("terminal", /^here 4$/);
  await page.shows("tasks", /far\s+Unreachable/);
  const noticedAfter = performance.now() - lostAt;
  assert.ok(noticedAfter < NOTICED_WITHIN_MS, `it took ${Math.round(noticedAfter)} ms`);

  await page.shortcut("newTask");
  await page.fill("Name", "fresh");
  await page.type(Key.ENTER);
  await page.shows("selectedTask", /fresh/);
  await page.runInShell("echo new $((3 + 3))");
  await page.shows("terminal", /^new 6$/);
  await page.shows("statusBar", /2 sessions running/);

  await page.click("far");
  await page.shows("alerts", /box is unreachable\s+Its agents carry on/);
  await page.offers("Try now");
  assert.equal((await page.texts("toasts")).join(""), "");

  remote.network.restore();
  await page.shows("terminal", /^went 2$/);
  await page.lists("alerts", []);
  await page.runInShell("echo back $((4 + 4))");
  await page.shows("terminal", /^back 8$/);
});

remoteTest("a new window shows an unreachable machine as last seen", {}, async (scene, remote) => {
  const { app } = await launchWithBoth(scene, remote);
  const lists = join(scene.sandbox.berthHome, "machines", "box", "lists.json");
  await eventually(() => assert.match(readFileSync(lists, "utf8"), /"far"/));
  remote.network.cut();
  await app.quit();

  const { page } = await scene.launch();
  await page.shows("tasks", /far\s+Unreachable/);
  await page.click("far");
  await remote.reconnect();
  await page.shows("terminal", /^\$$/);
});

remoteTest("a notification that was missed arrives once", {}, async (scene, remote) => {
  const puppet = await Puppet.start(remote.there, await remote.sandbox.repository("cart"), "cart");
  const notifications = await Notifications.listen(scene.sandbox);
  const { page } = await launchWithBoth(scene, remote);
  puppet.turn("done", "The first.");
  await notifications.are(/^box: .*cart.*The first\./);

  remote.network.cut();
  await page.shows("statusBar", /box is unreachable/);
  puppet.turn("error", "The second.");
  await remote.reconnect();
  await notifications.are(/The first\./, /The second\./);
  const api = new Api(scene.sandbox);
  assert.equal((await api.call("notification.wait", {})).mark, 0, "it would be passed on again");
  await api.close();
});

remoteTest("a program there fills the clipboard only on a click", {}, async (scene, remote) => {
  const { page } = await launchWithBoth(scene, remote);
  await copy(scene.sandbox, "mine");
  await page.runInShell(`printf '\\033]52;c;${btoa("theirs")}\\007'`);
  await page.shows("toasts", /A program on box has text for the clipboard/);
  assert.equal(await desktop.clipboardText(), "mine");
  await page.click("Copy");
  await eventually(async () => assert.equal(await desktop.clipboardText(), "theirs"));
});

remoteTest("one machine under two names is counted once", {}, async (scene, remote) => {
  const { page } = await launchWithBoth(scene, remote);
  await scene.berth.run("machine", "add", "twin", "--", "ssh", "box");
  await page.pick("Show machines");
  await page.shows("dialog", /twin leads to the same Berth as box/);
  await page.type(Key.ESCAPE);
  assert.equal((await page.texts("tasks")).length, 2);
});

remoteTest("a remote terminal in front outlasts a cut link", {}, async (scene, remote) => {
  const { page, far } = await launchWithBoth(scene, remote);
  remote.network.cut();
  await page.shows("alerts", /box is unreachable/);
  await page.type("lost");
  await page.shows("toasts", /Your input did not reach the program/);
  await remote.there.berth.send(far.session, "echo meanwhile $((1 + 1))\r");

  remote.network.restore();
  await page.shows("terminal", /^meanwhile 2$/);
  await page.lists("alerts", []);
  await page.runInShell("echo back $((4 + 4))");
  await page.shows("terminal", /^back 8$/);
  assert.doesNotMatch(await remote.there.berth.run("capture", far.session), /lost/);
});

remoteTest(
  "Agent view catches up after a cut, and refuses a dropped file",
  {},
  async (scene, remote) => {
    const { sandbox, berth } = remote.there;
    installAcpStandIn(sandbox);
    const task = await berth.newTask(await sandbox.repository("shop"), "far", [
      "--agent",
      ACP_STAND_IN,
    ]);
    await remote.add();
    const app = await scene.launch();
    const { page } = app;
    const view = new AgentView(page);
    await page.click("far");
    await view.send("says(uc 'first')");
    await view.shows(/^FIRST$/);

    remote.network.cut();
    await page.shows("agentView", /Not connected\. The agent carries on/);
    await berth.run("prompt", task.session, "says(uc 'meanwhile')");
    remote.network.restore();
    await view.shows(/^MEANWHILE$/);

    await pickUpFiles(scene.sandbox, [scene.sandbox.write("notes.txt", "")]);
    await dropOnAgentView(app, /box cannot read/);
    await page.shows("toasts", /Could not take the files/);
    await page.holds("Message", "");
  },
);

remoteTest(
  "an older machine is upgraded from a tarball",
  { hasBerth: false },
  async (scene, remote) => {
    copyPrograms(remote.sandbox.bin, asOlderRelease);
    const { file } = await makeTarball(scene.sandbox);
    await remote.add();
    const { page } = await scene.launch();
    await page.click("Show machines");
    await page.click("Upgrade…");
    await page.shows("dialog", new RegExp(`in place of ${OLDER_RELEASE}`));
    await page.fill("Or from a tarball", file + Key.ENTER);
    await page.shows("dialog", new RegExp(`box is connected\\s+Berth ${RELEASE}$`));
  },
);
