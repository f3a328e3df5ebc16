import assert from "node:assert/strict";
import { readFileSync, readlinkSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

import { Key } from "selenium-webdriver";

import { ROOT } from "../scripts/lib/folders.ts";
import type { NewTask } from "./harness/cli.ts";
import {
  ACP_STAND_IN,
  AgentView,
  ConversationProbe,
  installAcpStandIn,
} from "./harness/conversation.ts";
import * as desktop from "./harness/desktop.ts";
import { commandLine, kill } from "./harness/processes.ts";
import { findProgram } from "./harness/sandbox.ts";
import { type Scene, sceneTest } from "./harness/scene.ts";
import { copy, dropOnAgentView, pickUpFiles } from "./harness/terminal-desktop.ts";
import { eventually } from "./harness/waiting.ts";

const FILES = { "README.md": "# shop\n", "src/price list.ts": "export {};\n" };

/** Opens the window on a task of each name, whose agent is the stand-in. */
async function launch(scene: Scene, ...names: string[]) {
  const { sandbox, berth } = scene;
  installAcpStandIn(sandbox);
  const shop = await sandbox.repository("shop", FILES);
  const tasks: NewTask[] = [];
  for (const name of names) tasks.push(await berth.newTask(shop, name, ["--agent", ACP_STAND_IN]));
  const app = await scene.launch();
  await app.page.click(names[0]);
  await app.page.shows("agentView", /^What should .* do\?$/);
  const prompt = (perl: string) => berth.run("prompt", tasks[0].session, perl);
  return { app, page: app.page, view: new AgentView(app.page), tasks, prompt };
}

const WORK = String.raw`thinks("Rounding is the suspect.\n\nIt floors.");
update('plan', entries => [map { +{ content => $_->[0], status => $_->[1], priority => 'high' } }
  ['Find it', 'completed'], ['Mend it', 'in_progress']]);
tool('r', 'Read cart.ts', kind => 'read', status => 'completed', output('floor'), rawOutput => 'floor');
tool('n', 'Ask the oracle', status => 'completed', rawOutput => undef);
tool('s', 'Say nothing', status => 'completed');
tool('e', 'Edit cart.ts', kind => 'edit', status => 'completed',
  content => [{ type => 'diff', path => '/cart.ts', oldText => "floor\n", newText => "round\n" }]);
update('usage_update', used => 50000, size => 200000);
says('It is **'); says("mended**.\n\n~~~ts\nconst total = 1;\n~~~\n")`;

sceneTest("a conversation goes from a new task to its end", async (scene) => {
  const { sandbox, berth } = scene;
  installAcpStandIn(sandbox);
  await berth.run("project", "add", await sandbox.repository("shop", FILES));
  const app = await scene.launch();
  const { page } = app;
  const view = new AgentView(page);
  await page.shows("projects", /shop/);
  await page.shortcut("newTask");
  await page.type("says('Hello')");
  await page.shows("dialog", /^It has no terminal\.$/);
  await page.click("May start child tasks");
  await page.click("Start task");
  await view.shows(/^Hello$/);
  await page.focusedField("Message");
  const [session] = JSON.parse(await berth.run("ls", "--json"));
  assert.deepEqual([session.view, session.delegates], ["agent", true]);

  await view.send("says('Chose ' . asks('make'))");
  await page.shows("permission", /^make$/);
  await page.focusedField("Message");
  await view.answer("allow always");
  await view.shows(/^Chose allow_always$/);
  await page.focusedField("Message");
  await view.send("says('Chose ' . asks('make clean'))");
  await page.offers("reject once");
  await page.chord([Key.SHIFT], Key.TAB);
  await page.type(Key.ENTER);
  await view.shows(/^Chose reject_once$/);

  await view.send("says('Busy'); until_cancel");
  await view.shows(/^Busy$/);
  await view.send("says('Next'); until_cancel");
  await page.lists("queuedMessages", ["says('Next'); until_cancel"]);
  await page.type(Key.ESCAPE);
  await view.shows(/^Interrupted[^]*^Next$/);
  await view.cancel();
  await view.shows(/^Next\s+Interrupted/);
  await view.send("$answer{stopReason} = 'refusal'");
  await view.shows(/^Refused by the model$/);

  await page.click("Model");
  await page.click("claude-haiku-4-5");
  await page.shows("messageTools", /claude-haiku-4-5/);
  await view.send("fails('The API is down')");
  await view.shows(/^Failed[^]*^The API is down$/);

  await view.send("exit 3");
  await page.shows("outcome", /code 3/);
  await page.click("Resume");
  await view.send("says('Back')");
  await view.shows(/^Back$/);
});

sceneTest("a conversation that has ended does not stay in the next task's pane", async (scene) => {
  const { page, view } = await launch(scene, "cart", "login");
  await view.send("says('About the cart')");
  await view.shows(/^About the cart$/);
  await view.send("exit 3");
  await page.shows("outcome", /code 3/);
  await page.click("login");
  await page.shows("agentView", /^What should .* do\?$/);
  await page.lists("items", []);
});

sceneTest("thoughts, plans, tools and code are each shown as what they are", async (scene) => {
  const { app, page, view, prompt } = await launch(scene, "cart");
  await prompt(WORK);
  await view.shows(/^It is mended\.$/);
  await view.shows(/^1 of 2 done\s+Find it\s+Mend it$/);
  await view.shows(/^-floor\n\+round$/);
  await page.shows("messageTools", /25% of 200K/);
  await page.lists("codeKeywords", ["const"]);
  for (const tool of ["Read cart.ts", "Ask the oracle", "Say nothing"]) await page.click(tool);
  await view.shows(
    /^Output\s+floor\s+Ask the oracle\s+Result\s+null\s+Say nothing\s+It gave no result$/,
  );
  await page.click("Thinking");
  await view.shows(/^It floors\.$/);

  await prompt(
    String.raw`tool('l', 'List', status => 'completed', rawOutput => join "\n", 1 .. 60000)`,
  );
  await page.click("List");
  await view.shows(/^The beginning of 340\.7 KiB$/);
  await page.click("Show more");
  await page.click("Next part");
  await view.shows(/^60000$/);
  assert.doesNotMatch((await page.texts("items")).join("\n"), /^2000$/m);

  await page.pick("23456", "Search all sessions for “23456”");
  await page.lists("searchSummary", ["1 line in 1 session"]);
  await page.type(Key.ENTER);
  const probe = new ConversationProbe(app.driver);
  await eventually(async () => assert.equal(await probe.matchInSight(), "23456"));
});

sceneTest("a message completes commands and files, and takes images and files", async (scene) => {
  const { app, page, view, prompt } = await launch(scene, "cart", "other");
  await prompt(`update('available_commands_update', availableCommands =>
    [map { +{ name => $_, description => "Does a $_" } } qw(compact review)]); says('Offered')`);
  await view.shows(/^Offered$/);
  await page.fill("Message", "/");
  await page.lists("completions", ["/compact", "/review"]);
  await page.type(Key.ARROW_DOWN, Key.ENTER, "@pri");
  await page.lists("completions", ["price list.ts"]);
  await page.type(Key.TAB);
  await page.holds("Message", '/review @"src/price list.ts" ');

  await page.click("other");
  await page.holds("Message", "");
  await page.click("cart");
  await page.holds("Message", '/review @"src/price list.ts" ');

  await page.fill("Message", "says(join ' ', map { $_->{type} } @blocks) # @README.md ");
  const png = readFileSync(join(ROOT, "src-tauri", "icons", "128x128@2x.png"));
  await copy(scene.sandbox, png, { type: "image/png" });
  await desktop.press("ctrl+v");
  await eventually(async () => {
    assert.match(String(await page.attributes("messageField", "data-text")), /md @\/.+\.png $/);
  });
  await page.type(Key.ENTER);
  await view.shows(/^text resource_link image$/);
  await eventually(async () => assert.deepEqual(await page.imageWidths(), [256]));

  await pickUpFiles(scene.sandbox, [scene.sandbox.write("my notes.txt", "")]);
  await dropOnAgentView(app, /Drop to mention/);
  await page.holds("Message", `@"${scene.sandbox.home}/my notes.txt" `);
});

sceneTest("what an agent should not have written is shown for what it is", async (scene) => {
  const { app, page, view, prompt } = await launch(scene, "cart", "other");
  await prompt(String.raw`print "Segmentation <b>fault</b>\n";
    put(method => 'weather/changed', params => {});
    update('agent_message_chunk', content => { type => 'image', mimeType => 'image/svg+xml', data => 'PHN2Zy8+' });
    says("<script>window.harmed = 1</script>\n\nA <img src=x onerror='window.harmed = 1'> B\n\n");
    says("![Logo](http://localhost:9/logo.png) [Run](javascript:window.harmed=1)")`);
  await view.shows(/^Logo Run$/);
  await view.shows(/not ACP\s+Segmentation <b>fault<\/b>$/);
  await view.shows(/^Berth cannot use the notification weather\/changed$/);
  await view.shows(/does not show an image of the type image\/svg\+xml/);
  await view.shows(
    /^<script>window.harmed = 1<\/script>\s+A <img src=x onerror='window.harmed = 1'> B$/,
  );
  assert.deepEqual(await page.attributes("links", "title"), ["http://localhost:9/logo.png"]);
  const tags = await page.tagsIn("items");
  assert.deepEqual(
    ["script", "img", "a", "b"].filter((tag) => tags.includes(tag)),
    [],
  );
  assert.equal(await app.driver.executeScript("return window.harmed"), null);

  await prompt(String.raw`says_plainly('word ' x 3_600_000); says("\n\nThe end")`);
  await view.shows(/^The end$/);

  await prompt("request('rm -rf build'); 1 while get()");
  await page.shows("permission", /^rm -rf build$/);
  const agents = scene.sandbox.processes().filter((pid) => isStandInOf(pid, "cart"));
  assert.equal(agents.length, 1);
  await kill(...agents);
  await view.shows(/^rm -rf build\s+Unfinished$/);
  await page.offers("Restart");
  await page.lists("permission", []);

  await page.click("other");
  await view.send("says('Unharmed')");
  await view.shows(/^Unharmed$/);
});

function isStandInOf(pid: number, task: string): boolean {
  return (
    commandLine(pid)[0]?.endsWith("perl") === true &&
    readlinkSync(`/proc/${pid}/cwd`).includes(task)
  );
}

sceneTest(
  "a request that is too long to show whole is approved only in its session",
  async (scene) => {
    const { page, view, prompt } = await launch(scene, "cart", "other");
    await page.click("other");
    await prompt("says('Chose ' . asks('echo ' . 'long ' x 3000))");
    await page.rest();
    await page.clickIn("inbox", "cart", "Review");
    await page.shows("dialog", /only its beginning/);
    assert.doesNotMatch(String(await page.texts("dialog")), /^Approve$/m);
    await page.click("Review");
    await page.shows("foundItem", /^Show more$/);
    await view.answer("allow once");
    await view.shows(/^Chose allow_once$/);
  },
);

sceneTest("the view keeps its place, catches up, and opens at a match", async (scene) => {
  const { berth } = scene;
  const { app, page, view, prompt, tasks } = await launch(scene, "cart", "other");
  const probe = new ConversationProbe(app.driver);
  await prompt("floods(700, 1); says('A nee' . 'dle'); floods(700, 1); says('Flooded')");
  await view.shows(/^Flooded$/);

  // Far enough for several pages to be read, and for the latest to be let go.
  for (let step = 0; step < 25; step += 1) {
    assert.equal(await probe.scrollBy(-400), 400, `a row jumped at step ${step}`);
  }
  const place = await page.attributes("items", "data-item");
  await berth.run("prompt", "--wait", tasks[0].session, "floods(500, 1); says('Later')");
  await page.rest();
  assert.deepEqual(await page.attributes("items", "data-item"), place);
  for (let step = 0; step < 40; step += 1) {
    assert.equal(await probe.scrollBy(250), -250, `a row jumped at step ${step} back`);
  }
  await page.click("Jump to latest");
  await view.shows(/^Later$/);

  await kill((await berth.status()).core_pid);
  await prompt("says('After the crash')");
  await view.shows(/^After the crash$/);

  const findNeedle = async () => {
    await page.pick("needle", "Search all sessions for “needle”");
    await page.lists("searchSummary", ["1 line in 1 session"]);
    await page.type(Key.ENTER);
    await page.lists("foundItem", ["A needle"]);
  };
  await page.click("other");
  await findNeedle();
  await page.lists("selectedTask", ["cart"]);
  await berth.run("task", "close", tasks[0].id);
  await page.lists("tasks", ["other"]);
  await findNeedle();
  await page.shows("dialog", /Closed/);
});

sceneTest("agent_view_memory_is_flat", async (scene) => {
  const { sandbox } = scene;
  const { app, page, view, prompt } = await launch(scene, "cart", "other");
  const probe = new ConversationProbe(app.driver);
  await sandbox.run(findProgram("mkfifo"), [join(sandbox.home, "go")]);
  /** What the page does for one event, a tool call with a result of 1 MB, in the same view each time. */
  const costOfOneEvent = async () => {
    await prompt(`floods(100, 10); says('Ready'); gate('go');
      tool('one', 'The one', status => 'completed', rawOutput => 'x' x 1_000_000); until_cancel`);
    await view.shows(/^Ready$(?![^])/);
    await page.rest();
    await probe.beginCounting();
    await writeFile(join(sandbox.home, "go"), "go\n");
    await view.shows(/^The one$/);
    await page.rest();
    const cost = await probe.counted();
    await view.cancel();
    await view.shows(/^The one\s+Interrupted/);
    return cost;
  };

  const early = await costOfOneEvent();
  assert.deepEqual([early.rowsAdded, early.rowsChanged], [1, 0]);

  await probe.beginCounting();
  for (let batch = 1; batch <= 10; batch += 1) {
    await prompt(`floods(9990, 10); floods(10, 5000); says('Batch ${batch}')`);
    await view.shows(new RegExp(`^Batch ${batch}$`));
  }
  const flood = await probe.counted();
  assert.ok(Number((await page.attributes("items", "data-item")).at(-1)) > 100_000);
  assert.equal(flood.mostHeld, early.mostHeld);
  assert.ok(flood.mostRows < 80, `${flood.mostRows} rows were drawn at once`);

  assert.deepEqual(await costOfOneEvent(), early);

  await page.click("other");
  await page.shows("agentView", /^What should/);
  await probe.beginCounting();
  await page.click("cart");
  await view.shows(/^The one$/);
  const reopened = await probe.counted();
  assert.equal(reopened.mostHeld, early.mostHeld);
  assert.ok(reopened.rowsAdded < 80, `${reopened.rowsAdded} rows were drawn to open it`);
});
