import assert from "node:assert/strict";
import { chmodSync, existsSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { Puppet } from "./harness/puppet.ts";
import { asFile, Desk, sourceLines } from "./harness/review.ts";
import { type Scene, sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";
import { readIn, writeIn } from "./harness/work.ts";

const CART = sourceLines("cart", 60);
const TEN = "export const cart10 = ten;";
const FORTY = "export const cart40 = forty;";
const EDITED = CART.with(9, TEN).with(39, FORTY);

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

/** Opens the window on a task whose worktree `change` has been at. */
async function launchOn(
  scene: Scene,
  files: Record<string, string>,
  change: (worktree: string) => unknown,
) {
  const repository = await scene.sandbox.repository("shop", files);
  const puppet = await Puppet.start(scene, repository, "work");
  const { worktree } = puppet.task;
  await change(worktree);
  const app = await scene.launch();
  await app.page.click("work");
  await app.page.focusedSession();
  const git = (...args: string[]) => scene.sandbox.git(worktree, ...args);
  return { app, page: app.page, desk: new Desk(app), puppet, repository, worktree, git };
}

sceneTest("a review is read, commented on, sent and finished", async (scene) => {
  const { page, desk, puppet, worktree } = await launchOn(
    scene,
    { "cart.ts": asFile(CART) },
    (folder) => writeIn(folder, { "cart.ts": asFile(EDITED), "tax.ts": "const rate = 20;\n" }),
  );
  await desk.open();
  await desk.changes([`-${CART[9]}`, `+${TEN}`, `-${CART[39]}`, `+${FORTY}`, "+const rate = 20;"]);
  await desk.changedWords(["10", "ten", "40", "forty"]);
  await desk.highlights("export");

  await page.type("n", "n", "j");
  await desk.cursorIsOn(FORTY);
  await page.type("c");
  await desk.write("Use a number");
  await desk.intercept("comment.add");
  await desk.submit();
  await page.shows("comments", /not saved\s+The disk is full/);
  await page.holds("Comment", "Use a number");
  await desk.intercept("review.mark_viewed");
  await page.click("Save comment");
  await page.shows("comments", /^On line 40\s+Not sent[^]*Use a number/);
  await page.type("v");
  await page.shows("toasts", /Could not save what you have viewed/);
  await desk.collapsed([]);
  await desk.intercept();
  await page.click("Dismiss");

  await page.click("Split");
  await desk.dragOver(TEN, CART[11]);
  await desk.write("Name <b>these</b>");
  await desk.save();
  await page.lists("comments", ["On lines 10 to 12", "On line 40"]);
  await page.clickIn("comments", "On line 40", "Edit");
  await desk.write(", please");
  await desk.save();
  await desk.comment("const rate = 20;", "Never mind");
  await page.clickIn("comments", "On line 1", "Delete");

  const moved = ["// One", "// Two", ...EDITED];
  puppet.report("working");
  await page.shows("tabs", /Working/);
  writeIn(worktree, { "cart.ts": asFile(moved) });
  await page.lists("comments", ["On lines 12 to 14", "On line 42"]);
  await page.click("Send 2 comments");
  await page.shows("deskFooter", /Queued/);
  puppet.report("done");
  await scene.berth.shows(puppet.session, /cart\.ts:12[^]*Name <b>these<\/b>/);
  await scene.berth.shows(puppet.session, /cart\.ts:42[^]*Use a number, please/);
  puppet.report("working");
  await page.shows("deskFooter", /Received at/);
  writeIn(worktree, { "cart.ts": asFile(moved.with(41, "export const cart40 = 4e1;")) });
  puppet.report("done");
  await page.shows("comments", /^On line 42\s+Outdated[^]*cart40 = forty/);

  await page.click("Unified");
  await desk.clickLine(TEN);
  await page.type("v", "v");
  await desk.collapsed(["cart.ts", "tax.ts"]);
  await page.shows("deskFooter", /2 of 2 viewed/);
  writeIn(worktree, { "tax.ts": "const rate = 21;\n" });
  await desk.changes(["+const rate = 21;"]);
  await desk.collapsed(["cart.ts"]);
  await page.click("Finish review");
  await page.shows("main", /Nothing has changed since your review/);
  writeIn(worktree, { "tax.ts": "const rate = 21;\nconst due = 1;\n" });
  await desk.changes(["+const due = 1;"]);

  await desk.clickLine("const due = 1;");
  await page.type("o");
  await page.focusedEditor();
  await page.shows("fileBar", /^2:1$/);
  await page.type("let");
  await page.shows("editor", /^letconst due = 1;$/);
});

sceneTest("a long diff is read in part, and keeps its place and its drafts", async (scene) => {
  const files = Array.from({ length: 200 }, (_, at) => [
    `f${100 + at}.ts`,
    asFile(sourceLines(`f${100 + at}_`, 60)),
  ]);
  const { page, desk, worktree } = await launchOn(scene, { "README.md": "" }, (folder) =>
    writeIn(folder, Object.fromEntries(files)),
  );
  await desk.intercept();
  await desk.open();
  await desk.dragOver("export const f100_2 = 2;");
  await desk.write("Half a");
  await desk.scrollTo(0.5);
  await page.shows("diff", /f200_10 /);
  await desk.write(" thought");
  await desk.scrollTo(0.5);
  const reading = "export const f200_10 = 10;";
  await desk.clickLine(reading);
  await page.lists("comments", []);
  assert.ok((await desk.callsOf("diff.file")) < 15);

  await page.type("j".repeat(45));
  const later = "export const f200_55 = 55;";
  await desk.cursorIsOn(later);
  const height = await desk.heightOf(later);
  rmSync(join(worktree, "f150.ts"));
  writeIn(worktree, {
    "f200.ts": asFile([...sourceLines("more", 9), ...sourceLines("f200_", 60), "end();"]),
  });
  await page.shows("main", /199 files/);
  await page.shows("diff", /^end\(\);$/);
  assert.equal(await desk.heightOf(later), height);

  await page.chord([Key.CONTROL], ";");
  await page.focusedSession();
  await desk.open();
  assert.equal(await desk.heightOf(later), height);
  await desk.scrollTo(0);
  await page.holds("Comment", "Half a thought");
});

sceneTest("every kind of change can be seen", async (scene) => {
  const files = { "crlf.txt": "a\n", "end.txt": "b\n", "old.ts": asFile(CART), "run.sh": "true\n" };
  const { page, desk } = await launchOn(scene, files, async (folder) => {
    writeIn(folder, {
      "-<img src=x>\n.txt": "<b>bold</b>\u202e\n",
      "crlf.txt": "a\r\n",
      "data.bin": "\0\0\0",
      "end.txt": "b",
      "z.min.js": `${"f(1);".repeat(100_000)}\n`,
      "x.log": "line\n".repeat(150_000),
      "y.log": "x".repeat(11 << 20),
    });
    writeFileSync(join(folder, "dot.png"), Buffer.from(PIXEL, "base64"));
    renameSync(join(folder, "old.ts"), join(folder, "new.ts"));
    chmodSync(join(folder, "run.sh"), 0o755);
  });
  await desk.open();
  await page.shows("diff", /-<img src=x>\\n\.txt[^]*^<b>bold<\/b>\\u\{202e\}$/);
  assert.ok(!(await page.tagsIn("diff")).includes("b"));
  await page.shows("diff", /Line endings changed from LF to CRLF/);
  await page.shows("diff", /A binary file: 3 bytes/);
  await desk.pictures([1]);
  await page.shows("diff", /^bNo newline at end of file$/);
  await page.type("]]]]]");
  await page.shows("diff", /old\.ts → \s*new\.ts[^]*Renamed, with no change/);
  await page.shows("diff", /from a plain file \(100644\) to an executable/);
  await page.shows("diff", /Too long to show: 150,000 changed lines[^]*Too large to show: 11 MiB/);
  await page.shows("diff", /497,000 more characters/);
  await page.click("List the files");
  await page.click("new.ts");
  await page.click("Show 60 unchanged lines");
  await page.shows("diff", /^export const cart1 = 1;$/);
});

sceneTest("hunks are staged and discarded, and the rest committed and pushed", async (scene) => {
  const { sandbox } = scene;
  const { page, desk, repository, worktree, git } = await launchOn(
    scene,
    { "cart.ts": asFile(CART) },
    (folder) => writeIn(folder, { "cart.ts": asFile(EDITED), "tax.ts": "rate\n" }),
  );
  await desk.listsChanges(["Not staged 2", "cart.ts", "tax.ts"]);
  await page.click("cart.ts");
  await desk.focused();
  await desk.clickLine(TEN);
  await page.type("s");
  await desk.listsChanges(["Staged 1", "cart.ts", "Not staged 2", "cart.ts", "tax.ts"]);
  assert.equal(await git("show", ":cart.ts"), CART.with(9, TEN).join("\n"));

  await desk.changes([`-${CART[39]}`, `+${FORTY}`, "+rate"]);
  await desk.clickLine(FORTY);
  await page.click("Discard hunk");
  await page.offers("Undo");
  assert.equal(readIn(worktree, "cart.ts"), asFile(CART.with(9, TEN)));
  await page.click("Undo");
  await eventually(async () => assert.equal(readIn(worktree, "cart.ts"), asFile(EDITED)));

  const hook = sandbox.write(
    "shop/.git/hooks/pre-commit",
    "#!/bin/sh\necho 'lint: 2 problems'\nexit 1\n",
    0o755,
  );
  await page.fill("Commit message", "Spell ten");
  await page.click("Commit 1 staged file");
  await page.shows("side", /Nothing was committed[^]*lint: 2 problems/);
  await page.holds("Commit message", "Spell ten");
  rmSync(hook);
  await page.click("Commit 1 staged file");
  await page.holds("Commit message", "");
  assert.equal(await git("log", "-1", "--format=%s", "--name-only"), "Spell ten\n\ncart.ts");

  const remote = join(sandbox.home, "remote.git");
  await sandbox.git(sandbox.home, "init", "--quiet", "--bare", remote);
  await sandbox.git(repository, "remote", "add", "origin", remote);
  await page.click("Push");
  await page.offers("Pull");
  await desk.listsChanges(["Not staged 2", "cart.ts", "tax.ts"]);
  await page.click("Stage all");
  await desk.listsChanges(["Staged 2", "cart.ts", "tax.ts"]);
  await page.click("Unstage all");
  await desk.listsChanges(["Not staged 2", "cart.ts", "tax.ts"]);
  await page.pick("Commit");
  await page.focusedField("Commit message");
  await page.type("The rest");
  await desk.submit();
  await desk.listsChanges(["Committed 2", "cart.ts", "tax.ts"]);
  await page.click("Push 1");
  await page.offers("Push");
  await git("reset", "--quiet", "--hard", "HEAD~");
  await page.click("Pull 1");
  await eventually(async () => assert.equal(readIn(worktree, "tax.ts"), "rate\n"));

  const lock = await git("rev-parse", "--path-format=absolute", "--git-path", "index.lock");
  await page.offers("Pull");
  writeFileSync(lock, "");
  utimesSync(lock, 1, 1);
  await page.click("Remove the lock");
  await eventually(async () => assert.ok(!existsSync(lock)));
  await git("switch", "--quiet", "--detach");
  await page.shows("side", /HEAD is detached/);
  writeIn(repository, { "tax.ts": "another rate\n" });
  await sandbox.git(repository, "add", "--all");
  await sandbox.git(repository, "commit", "--quiet", "--message=Tax");
  await assert.rejects(git("rebase", "main"));
  await page.shows("side", /A rebase is in progress, with a conflict in 1 file/);
});
