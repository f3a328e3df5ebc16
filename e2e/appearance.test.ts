import assert from "node:assert/strict";

import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

sceneTest("the layout and the window's size come back", async (scene) => {
  const { app } = await scene.launchWithTasks("first", "second");
  await app.page.shortcut("nextTask");
  await app.page.lists("selectedTask", ["second"]);
  await app.page.shortcut("newShell");
  await app.page.shows("statusBar", /3 sessions running/);
  await eventually(async () => assert.equal((await app.page.texts("tabs")).length, 2));
  const narrow = await app.page.sidebarWidth();
  await app.page.widenSidebar();
  await app.resize(1010, 640);
  const wide = await app.page.sidebarWidth();
  const tab = await app.page.activeTab();
  assert.ok(wide > narrow);
  assert.equal(tab, 1);
  await app.quit();
  await scene.berth.run("shutdown");

  const again = await scene.launch();
  await again.page.lists("selectedTask", ["second"]);
  assert.equal(await again.page.activeTab(), tab);
  assert.equal(await again.page.sidebarWidth(), wide);
  assert.deepEqual(await again.size(), [1010, 640]);
});

sceneTest("a menu that scrolls shows its labels whole", async (scene) => {
  const agents = ["a", "b", "c", "d", "e"].map((name) => `[agents.${name}]\ncommand = ["cat"]\n`);
  scene.sandbox.configure(agents.join(""));
  const { app } = await scene.launchWithTasks("work");
  await app.page.click("New session");
  await app.page.shows("menu", /Needs a provider/);
  await app.page.rest();
  assert.deepEqual(await app.page.cutLabels("menu"), []);
});

function assertTheme(page, theme) {
  const text = theme === "dark" ? "light" : "dark";
  return eventually(async () => {
    assert.equal(await page.textShade("heading"), text);
    assert.equal(await page.textShade("terminal"), text);
  });
}

sceneTest("the theme follows the desktop until one is chosen, which is kept", async (scene) => {
  const { app } = await scene.launchWithTasks("work");
  await assertTheme(app.page, "light");
  await app.quit();

  scene.sandbox.env.GTK_THEME = "Adwaita:dark";
  const onDarkDesktop = await scene.launch();
  await assertTheme(onDarkDesktop.page, "dark");
  await onDarkDesktop.page.click("Theme");
  await onDarkDesktop.page.click("Light");
  await assertTheme(onDarkDesktop.page, "light");
  await onDarkDesktop.quit();

  await assertTheme((await scene.launch()).page, "light");
});

sceneTest("a theme colours the window and the terminal, and programs are told", async (scene) => {
  const { app } = await scene.launchWithTasks("work");
  const { page } = app;
  await page.pick("ember", "Ember");
  await page.hasBackground("body", "rgb(28, 22, 19)");
  await assertTheme(page, "dark");
  await page.runInShell(
    String.raw`read -rsd '\' -p $'\e]11;?\e\\' reply; echo "told $reply" | cat -v`,
  );
  await page.shows("terminal", /^told .*rgb:1c1c\/1616\/1313/);

  await page.click("Theme");
  await page.click("Themes");
  await page.click("Fjord");
  await page.hasBackground("body", "rgb(13, 28, 36)");

  scene.sandbox.configure('[appearance]\nmode = "dark"\ndark_theme = "embre"\n');
  await page.shows("alerts", /no theme “embre”, so Berth Dark is used.*ember, fjord/);
  await page.hasBackground("body", "rgb(17, 21, 28)");
});
