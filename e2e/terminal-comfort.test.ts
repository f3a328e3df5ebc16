import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import * as desktop from "./harness/desktop.ts";
import { press } from "./harness/desktop.ts";
import { sceneTest } from "./harness/scene.ts";
import { copy } from "./harness/terminal-desktop.ts";
import { clipboardHolds, launchProbes, numberedLines } from "./harness/terminal.ts";
import { eventually } from "./harness/waiting.ts";

sceneTest("find counts and steps through the scrollback", async (scene) => {
  const { pane, page, probe, reattach } = await launchProbes(scene);
  const filler = numberedLines(300);
  await pane.print(probe, `Needle one\n${filler}needle two\n${filler}needle 3\n`);
  await reattach();

  await press("ctrl+shift+f", ..."needle".split(""));
  await pane.shows("findCount", "3 of 3");
  await press("Return", "Return");
  await pane.shows("findCount", "1 of 3");
  await page.shows("terminal", /^Needle one$/);
  await press("shift+Return");
  await page.shows("terminal", /^needle two$/);

  await page.click("Match case");
  await pane.shows("findCount", "1 of 2");
  await page.fill("Find in terminal", "needle (");
  await pane.shows("findCount", "No matches");
  await page.click("Regular expression");
  await pane.shows("findCount", "Bad pattern");
  await page.type("\\d)");
  await pane.shows("findCount", "1 of 1");
  await probe.print("needle 4\n");
  await pane.shows("findCount", "1 of 2");

  await press("Escape");
  await pane.shows("findCount");
  await press("x");
  await probe.receives("x");

  await pane.select("needle 3");
  await desktop.pointer("click", "right");
  await page.click("Find");
  await pane.shows("findCount", "1 of 1");
});

sceneTest("links show where they lead, and open with Ctrl+click", async (scene) => {
  const { sandbox } = scene;
  sandbox.script("xdg-open", 'echo "$1" >> ~/opened');
  const editor = sandbox.script("edit", 'echo "editing ${1##*/} at $2,$3"; exec cat');
  const command = JSON.stringify([editor, "{file}", "{line}", "{column}"]);
  sandbox.configure(`[editor]\ncommand = ${command}\nin_terminal = true\n`);
  const { pane, page, probe, reattach } = await launchProbes(scene, { "src/cart.ts": "" });
  const link = (url: string, text: string) => `\x1b]8;;${url}\x07${text}\x1b]8;;\x07`;
  await pane.print(
    probe,
    `See http://localhost:1/docs.\n${link("http://localhost:1/true", "http://localhost:1/shown")}\n` +
      `${link("unknown:thing", "odd")}\n한글 src/cart.ts:12:5 and src/gone.ts:3\x1b[?1000h`,
  );
  await reattach();
  const follow = async (text: string, target: string) => {
    await pane.pointAt(text);
    await pane.shows("linkTarget", target);
    await desktop.whileHolding("ctrl", () => desktop.pointer("click"));
  };
  const opened = (urls: string) =>
    eventually(() => assert.equal(readFileSync(join(sandbox.home, "opened"), "utf8"), urls));

  await follow("/docs", "http://localhost:1/docs");
  await opened("http://localhost:1/docs\n");
  await follow("/shown", "http://localhost:1/true");
  await opened("http://localhost:1/docs\nhttp://localhost:1/true\n");
  await follow("odd", "unknown:thing");
  await page.shows("toasts", /Could not open the link/);
  // The program follows the mouse, and heard of none of those clicks.
  await press("x");
  await probe.receives("x");

  const file = `${probe.task.worktree}/src/cart.ts:12:5`;
  await pane.pointAt("src/cart");
  await pane.shows("linkTarget", file);
  await pane.pointAt("gone.ts");
  await pane.shows("linkTarget");
  await follow("5 and", file);
  await page.shows("terminal", /^editing cart.ts at 12,5$/);
  assert.notEqual(await page.focusedSession(), probe.task.session);
});

sceneTest("text is copied by key, menu, selection and OSC 52", async (scene) => {
  const { pane, page, probe } = await launchProbes(scene);
  const write = (text: string) => `\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`;
  await pane.print(probe, "alpha beta gamma");

  await pane.select("alpha");
  await press("ctrl+shift+c");
  await clipboardHolds("alpha");
  await pane.select("gamma");
  await desktop.pointer("click", "right");
  await pane.shows("menuItems", "Copy", "Paste", "Select all", "Find");
  await clipboardHolds("alpha");
  await page.click("Copy");
  await clipboardHolds("gamma");

  await probe.print(`\x1b]52;c;?\x07${write("from the program é")}`);
  await clipboardHolds("from the program é");

  await pane.configure(scene, "copy_on_select = true\nclipboard_writes = false");
  await pane.select("beta");
  await clipboardHolds("beta");
  await copy(scene.sandbox, "mine");
  await pane.print(probe, write("refused"));
  await press("ctrl+shift+v");
  await probe.receives("mine");
});

sceneTest("the font and theme change at once, and the cursor never blinks", async (scene) => {
  const { app } = await scene.launchWithTasks("work");
  const { page } = app;
  const style = (property: string) =>
    app.driver.executeScript<string>(
      'return getComputedStyle(document.querySelector(".xterm-rows"))[arguments[0]]',
      property,
    );
  const has = (property: string, value: RegExp) =>
    eventually(async () => assert.match(await style(property), value));
  const rows = async () => (await page.texts("terminal")).length;
  await page.focusedSession();
  const rowsBefore = await rows();

  await press("ctrl+equal", "ctrl+equal", "ctrl+equal", "ctrl+equal", "ctrl+minus");
  await has("fontSize", /^16px$/);
  await eventually(async () => {
    assert.ok((await rows()) < rowsBefore);
    await page.runInShell("stty size");
    assert.match(
      (await page.texts("terminal")).join("\n"),
      new RegExp(`^${await rows()} \\d+$`, "m"),
    );
  });
  await press("ctrl+0");
  await has("fontSize", /^13px$/);

  await page.runInShell(String.raw`printf '\e[5 q\e[?12h'`);
  const cursor = 'return document.querySelector(".xterm-cursor")?.className ?? ""';
  // The steady shape follows the program's in a write of its own.
  const isSteadyBar = /^(?!.*blink).*bar/;
  await eventually(async () => assert.match(await app.driver.executeScript(cursor), isSteadyBar));

  scene.sandbox.configure('appearance.mode = "dark"\nterminal.font_family = "DejaVu Sans Mono"\n');
  await has("fontFamily", /^"DejaVu Sans Mono", .*"JetBrains Mono"/);
  assert.equal(await page.textShade("terminal"), "light");
});
