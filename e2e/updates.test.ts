import assert from "node:assert/strict";
import { readlinkSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { Key } from "selenium-webdriver";

import { Api } from "./harness/api.ts";
import * as desktop from "./harness/desktop.ts";
import { Prefix } from "./harness/prefix.ts";
import { untilGone } from "./harness/processes.ts";
import { sceneTest } from "./harness/scene.ts";
import { packageRelease, standInForPrivileges } from "./harness/update-packages.ts";
import { Signer, UpdateServer } from "./harness/update-server.ts";
import { eventually, gate } from "./harness/waiting.ts";

const NEXT = "99.0.0";
const NOTES = "Faster.\n<img src=x> <b>Bolder</b>\u202e";

/** Installs Berth, with a shell task, and returns what a publisher needs. */
async function installed(sandbox, kind) {
  const prefix = new Prefix(sandbox);
  prefix.install(1, kind);
  await prefix.berth.newTask(await sandbox.repository("shop"), "work");
  const [server, signer] = [await UpdateServer.start(), await Signer.generate(sandbox, "ours")];
  return { prefix, server, signer };
}

/** An install that names a server, on which the next release waits. */
async function published(sandbox, kind) {
  const { prefix, server, signer } = await installed(sandbox, kind);
  writeFileSync(join(prefix.resources, "updates.json"), server.source(signer));
  standInForPrivileges(sandbox, prefix);
  const { file, checksums } = await packageRelease(sandbox, kind, NEXT);
  return { prefix, server, signer, checksums, good: { file, version: NEXT, notes: NOTES } };
}

async function openOnTask(prefix) {
  const app = await prefix.launch();
  await app.page.click("work");
  await app.page.shows("terminal", /^\$$/);
  return app;
}

/** A timer that is set now runs after the one with which the page would begin a daily check. */
function outlastFirstCheck({ driver }) {
  return driver.executeAsyncScript("setTimeout(arguments[0], 5500)");
}

/** No driver holds the window that follows, so it is met with real keys. */
async function restartInto(sandbox, prefix, app) {
  // Not by the CLI, which is new as well and would replace the core itself.
  const api = new Api(sandbox);
  const running = async () =>
    (await api.call("session.list", { scope: "open" })).map(({ id, pid }) => ({ id, pid }));
  const sessions = await running();
  await app.page.offers("Restart the window");
  // A driver's click would wait for an answer from a window that has gone.
  await desktop.press("Return");
  await untilGone(app.pid);
  const window = await eventually(() => desktop.onlyWindowOf(sandbox.processes()));
  assert.equal(readlinkSync(`/proc/${window.pid}/exe`), prefix.window);
  assert.equal(statSync(`/proc/${window.pid}/exe`).ino, statSync(prefix.window).ino);
  await eventually(async () => {
    await desktop.press("x");
    const screen = await api.call("session.capture", {
      session: sessions[0].id,
      scrollback: false,
    });
    assert.match(screen, /^\$ x/m);
  });
  assert.deepEqual(await running(), sessions);
  return window;
}

sceneTest("a deb is updated only when asked, and only by a sound package", async ({ sandbox }) => {
  const { prefix, server, signer, checksums, good } = await published(sandbox, "deb");
  const stranger = await Signer.generate(sandbox, "theirs");
  const [byStranger, unnamed] = [
    await stranger.sign(good.file, NEXT),
    await signer.sign(good.file),
  ];
  await signer.sign(good.file, NEXT);
  const before = prefix.checksums();
  const { core_pid } = await prefix.berth.status();

  const app = await openOnTask(prefix);
  const { page } = app;
  await page.edit("README.md");
  await page.type("Not saved ");
  await page.chord([Key.CONTROL], ";");
  await outlastFirstCheck(app);
  assert.deepEqual(server.requests, []);

  await page.pick("Check for updates");
  await page.shows("alerts", /no readable list of releases[^]+Try again later/);
  server.offer = { ...good, claims: { version: "0.0.1" } };
  await page.click("Try again");
  await page.shows("dialog", /Berth is up to date/);
  server.offer = good;
  await page.click("Check again");
  await page.shows("dialog", /^Faster\.\n<img src=x> <b>Bolder<\/b>\\u\{202e\}$/);
  assert.deepEqual(server.requests, Array(3).fill("/latest.json"));

  const isRefused = async (button, fault, cause) => {
    server.offer = { ...good, ...fault };
    const asked = server.requests.length;
    await page.click(button);
    await eventually(() => assert.ok(server.requests.includes(`/${basename(good.file)}`, asked)));
    await page.shows("alerts", cause);
    assert.deepEqual(prefix.checksums(), before);
  };
  await isRefused("Install", {}, /install the update[^]+Try again/);
  sandbox.write("authorised", "");
  const cut = (to, bytes) => to.write(bytes.subarray(0, 1e6), () => to.destroy());
  await isRefused("Try again", { deliver: cut }, /download[^]+Check your connection/);
  const altered = (to, bytes) => to.end(bytes.fill("!", 1e6, 1e6 + 4));
  await isRefused("Try again", { deliver: altered }, /signature is not valid/);
  await isRefused("Try again", { claims: { signature: unnamed } }, /signature names no release/);
  await isRefused("Try again", { claims: { signature: byStranger } }, /signature is not valid/);
  // Another release than the one that was agreed to is offered first.
  const relabelled = { claims: { version: "99.1.0" } };
  server.offer = { ...good, ...relabelled };
  await page.click("Try again");
  await isRefused("Install", relabelled, /for release 99\.0\.0, and not for 99\.1\.0/);

  const rest = gate();
  const inTwoParts = (to, bytes) => {
    to.write(bytes.subarray(0, 1e6));
    return rest.opened.then(() => to.end(bytes.subarray(1e6)));
  };
  server.offer = { ...good, deliver: inTwoParts };
  await page.click("Try again");
  await page.click("Install");
  await page.shows("dialog", /Downloading Berth 99\.0\.0…\s+[\d.]+ KiB of [\d.]+ MiB/);
  await page.type(Key.ESCAPE);
  await page.shows("statusBar", /Updating…/);
  rest.open();
  await page.click("Restart to update");
  await page.shows("dialog", /99\.0\.0 is installed\s+Agents keep running/);
  assert.deepEqual(prefix.checksums(), checksums);

  const window = await restartInto(sandbox, prefix, app);
  await untilGone(core_pid);
  await desktop.close(window);
  await untilGone(window.pid);
  const next = await prefix.launch();
  await next.page.lists("unsavedTabs", ["README.md"]);
  await next.page.edit("README.md");
  await next.page.shows("editor", /^Not saved # shop$/);
});

sceneTest("the daily check finds an AppImage, and installs it when asked", async ({ sandbox }) => {
  const { prefix, server, signer, checksums, good } = await published(sandbox, "AppImage");
  await signer.sign(good.file, NEXT);
  server.offer = good;
  sandbox.configure("[updates]\ncheck_daily = true\n");
  let app = await openOnTask(prefix);
  await app.page.shows("statusBar", /Update available/);
  await app.quit();

  // The next window knows of it, and has no need to ask again today.
  app = await openOnTask(prefix);
  await app.page.shows("statusBar", /Update available/);
  await outlastFirstCheck(app);
  assert.deepEqual(server.requests, ["/latest.json"]);

  await app.page.click("Update available");
  await app.page.click("Check for updates daily");
  await eventually(() => assert.match(sandbox.read(".berth/config.toml"), /check_daily = false/));
  await app.page.click("Install");
  await app.page.shows("dialog", /99\.0\.0 is installed/);
  assert.equal(prefix.checksums()["berth-desktop"], checksums["berth-desktop"]);
  await restartInto(sandbox, prefix, app);
});

/** Notes each warning that the page draws, however briefly. */
const NOTE_WARNINGS = `window.warnings = new Set();
  new MutationObserver(() => {
    const shown = document.querySelectorAll('[role="alert"], .toasts > *, h1:not(.truncate)');
    for (const { textContent } of shown) warnings.add(textContent);
  }).observe(document.body, { subtree: true, childList: true, characterData: true });`;

sceneTest("a window with no source of updates outlasts an upgrade", async ({ sandbox }) => {
  const { prefix, server, signer } = await installed(sandbox);
  // Only the package can name a source.
  for (const folder of [".", ".berth"])
    sandbox.write(`${folder}/updates.json`, server.source(signer));
  sandbox.configure("[updates]\ncheck_daily = true\n");
  const { page, driver } = await openOnTask(prefix);
  await page.pick("Check for updates");
  await page.shows("dialog", /does not update itself\s+Update it the way you installed it/);
  assert.ok(await page.refusalOf("update_check"));
  await page.type(Key.ESCAPE);

  sandbox.script(
    "count",
    'n=0; until [ -e ~/enough ]; do echo "line $((n += 1))"; sleep 0.02; done',
  );
  await page.runInShell("count; echo counted");
  await page.shows("terminal", /^line \d+$/);
  const [sessions, old] = [await prefix.berth.sessions(), await prefix.berth.status()];
  await driver.executeScript(NOTE_WARNINGS);

  prefix.install(2);
  assert.notEqual((await prefix.berth.status()).core_pid, old.core_pid);
  await untilGone(old.core_pid);
  assert.deepEqual(await prefix.berth.sessions(), sessions);

  // The new core tells the window of changes, and takes its calls.
  await prefix.berth.run("task", "rename", sessions[0].task, "renamed");
  await page.lists("tasks", ["renamed"]);
  sandbox.write("enough", "");
  const [, last] = await page.shows("terminal", /^line (\d+)\ncounted$/);
  const kept = await prefix.berth.run("capture", sessions[0].id, "--scrollback");
  const expected = Array.from({ length: Number(last) }, (_, index) => `line ${index + 1}`);
  assert.deepEqual(kept.match(/^line \d+$/gm), expected);
  await page.shortcut("newShell");
  await page.shows("statusBar", /2 sessions running/);
  assert.deepEqual(await driver.executeScript("return [...warnings]"), []);
  assert.deepEqual(server.requests, []);
});
