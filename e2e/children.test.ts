import assert from "node:assert/strict";

import { Key } from "selenium-webdriver";
import * as v from "valibot";

import { ACP_STAND_IN, installAcpStandIn } from "./harness/conversation.ts";
import { type Scene, sceneTest } from "./harness/scene.ts";
import { writeIn } from "./harness/work.ts";

/** A million input tokens of the stand-in's model cost $3. */
const SPEND = "spends(100_000)";

const Child = v.object({ id: v.string() });

/** "lead" has the children "api" and "docs", and "api" has "schema". "solo" was made second. */
async function launchFamily(scene: Scene) {
  const { sandbox, berth } = scene;
  installAcpStandIn(sandbox);
  const shop = await sandbox.repository("shop");
  const lead = await berth.newTask(shop, "lead", ["--agent", ACP_STAND_IN, "--delegate"]);
  await berth.newTask(shop, "solo");
  const startChild = async (parent: string, name: string) => {
    const naming = ["--parent", parent, "--name", name];
    const { id } = await berth.json(Child, "child", "new", "--json", ...naming, SPEND);
    await berth.run("child", "wait", "--parent", parent, id);
    const agent = (await berth.sessions()).find(({ task }) => task === id);
    return { id, session: agent?.id ?? assert.fail(`${name} has no session`) };
  };
  const api = await startChild(lead.session, "api");
  await startChild(lead.session, "docs");
  await startChild(api.session, "schema");
  const { page } = await scene.launch();
  await page.lists("tasks", ["lead", "api", "schema", "docs", "solo"]);
  return { page, lead, api };
}

sceneTest("children are a tree with their cost rolled up, and closing asks", async (scene) => {
  const { page, lead } = await launchFamily(scene);
  assert.deepEqual(await page.attributes("tasks", "aria-level"), ["2", "3", "4", "3", "2"]);
  await page.shows("tasks", /^lead\s+\$0\.90\s[^]*^api\s+\$0\.60\s/);
  await scene.berth.run("prompt", lead.session, SPEND);
  await page.shows("tasks", /^lead\s+\$1\.20\s[^]*^api\s+\$0\.60\s/);

  await page.click("Collapse api");
  await page.lists("tasks", ["lead", "api", "docs", "solo"]);
  await page.click("Expand api");

  await page.clickRow("tasks", "api");
  await page.shortcut("nextTask");
  await page.lists("selectedTask", ["schema"]);

  await page.clickRow("tasks", "api");
  await page.shortcut("closeTask");
  await page.shows("dialog", /^What becomes of its 1 open child task\?\s+schema$/);
  // Enter alone decides nothing.
  await page.type(Key.ENTER);
  await page.click("Leave it running");
  await page.click("Close task");
  await page.lists("tasks", ["lead", "docs", "solo", "schema"]);

  await page.clickRow("tasks", "lead");
  await page.shortcut("closeTask");
  await page.shows("dialog", /^What becomes of its 2 open child tasks\?\s+schema, docs$/);
  await page.click("Close them too, in the same way");
  await page.click("Close task");
  await page.lists("tasks", ["solo"]);
  assert.equal((await scene.berth.sessions()).length, 1);
});

sceneTest("closing after a landing asks about the children too", async (scene) => {
  const { page, lead } = await launchFamily(scene);
  writeIn(lead.worktree, { "notes.txt": "done\n" });
  await page.clickRow("tasks", "lead");
  await page.shows("landing", /Ready to land on main/);
  await page.shortcut("land");
  await page.click("Close after landing");
  await page.click("Land");
  await page.shows("toasts", /“lead” is still open/);
  await page.click("Choose how to close it");
  await page.click("Leave them running");
  await page.click("Close task");
  await page.lists("tasks", ["solo", "api", "schema", "docs"]);
});

sceneTest("closing a parent's session asks about the children at work", async (scene) => {
  const { page, api } = await launchFamily(scene);
  await scene.berth.run("prompt", api.session, "until_cancel");
  await page.shows("tasks", /^api\s[^]*Working/);
  await page.clickRow("tasks", "lead");
  await page.shortcut("closeSession");
  await page.shows("dialog", /^What becomes of its 1 working child task\?\s+api$/);
  await page.click("Stop it too, and keep the work");
  await page.click("Close session");
  await page.shows("tasks", /^schema\s+Empty\s+docs\s+Done$/);
});
