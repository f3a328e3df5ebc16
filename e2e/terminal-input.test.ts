import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "../scripts/lib/folders.ts";
import * as desktop from "./harness/desktop.ts";
import { press } from "./harness/desktop.ts";
import { sceneTest } from "./harness/scene.ts";
import { copy, pickUpFiles, startHangulInput } from "./harness/terminal-desktop.ts";
import { launchProbes, Pane } from "./harness/terminal.ts";

const bracketed = (text: string) => `\x1b[200~${text}\x1b[201~`;

sceneTest("pastes_arrive_whole_and_bracketed", async (scene) => {
  const { pane, probe, reattach } = await launchProbes(scene);
  await pane.print(probe, "\x1b[?2004h");

  const long = "\ta line with é, 한 and 🙂\n".repeat(20_000);
  await copy(scene.sandbox, long);
  // The Enter must not overtake the paste, which has the clipboard to wait for.
  await press("ctrl+shift+v", "Return");
  await probe.receives(`${bracketed(long.replaceAll("\n", "\r"))}\r`);

  await copy(scene.sandbox, "one\r\ntwo");
  await press("ctrl+c", "shift+Insert");
  await probe.receives(`\x03${bracketed("one\rtwo")}`);
  await reattach();
  await press("ctrl+shift+v");
  await probe.receives(bracketed("one\rtwo"));

  await copy(scene.sandbox, "a\x1b[201~b\x1b[20\x1b[201~1~c\u009b201~d\x03e\n");
  await press("ctrl+shift+v", "z");
  await probe.receives(`${bracketed("a␛[201~b␛[20␛[201~1~c\ufffd201~d␃e\r")}z`);
});

sceneTest("every way of pasting lines asks first, without bracketed paste", async (scene) => {
  const { pane, page, probe } = await launchProbes(scene);
  await copy(scene.sandbox, "make\nmake install\n");
  await copy(scene.sandbox, "a\nb\nc", { selection: "primary" });
  const answer = async (title: RegExp, key: string) => {
    await page.shows("dialog", title);
    await press(key);
    await page.lists("dialog", []);
    await pane.hasKeyboard(probe.task.session);
  };

  for (const shortcut of ["ctrl+shift+v", "shift+Insert"]) {
    await press(shortcut);
    await answer(/Paste 2 lines\?[^]+^make install$/, "Escape");
  }
  await pane.pointAt("mark 1");
  await desktop.pointer("click", "middle");
  await answer(/Paste 3 lines/, "Return");
  await probe.receives("a\rb\rc");
  await desktop.pointer("click", "right");
  await page.click("Paste");
  await answer(/Paste 2 lines/, "Return");
  await probe.receives("make\rmake install\r");

  await pane.configure(scene, "confirm_multiline_paste = false");
  await press("ctrl+shift+v");
  await probe.receives("make\rmake install\r");
});

sceneTest("dropped files and pasted images arrive as paths", async (scene) => {
  const { sandbox } = scene;
  const { pane, probe } = await launchProbes(scene);

  const png = readFileSync(join(ROOT, "src-tauri", "icons", "32x32.png"));
  await copy(sandbox, png, { type: "image/png" });
  await press("ctrl+shift+v");
  const [, saved = ""] = await probe.receivesLike(/(\/.+\.png) /);
  // The signature, the width and the height.
  assert.deepEqual(readFileSync(saved).subarray(0, 24), png.subarray(0, 24));
  assert.equal(statSync(saved).mode & 0o077, 0);

  const files = [sandbox.write("plain.txt", ""), sandbox.write("it's $HOME é.txt", "")];
  // Another pane has the keyboard.
  await press("ctrl+shift+d");
  await pane.page.shows("terminal", /^\$$/);
  const [target] = await pane.locate("mark 1");
  await pickUpFiles(sandbox, files);
  await pane.dragOver(target);
  await desktop.pointer("mouseup");
  await probe.receives(`${files[0]} '${sandbox.home}/it'\\''s $HOME é.txt' `);
  await pane.shows("dropTarget");
  await pane.hasKeyboard(probe.task.session);
});

sceneTest("shift_enter_inserts_a_newline", async (scene) => {
  const script = [{ prompt: "third", replies: [{ text: "All three came together." }] }];
  const server = await scene.claudeCode(script, [join(scene.sandbox.home, "shop")]);
  const { pane, page, probe, other, reattach } = await launchProbes(scene);

  await press("shift+Return", "Return");
  await probe.receives("\x1b\r\r");
  await pane.print(probe, "\x1b[>1u");
  await press("shift+Return", "Return");
  await probe.receives("\x1b[13;2u\r");
  await reattach();
  await press("shift+Return");
  await probe.receives("\x1b[13;2u");

  const repository = join(scene.sandbox.home, "shop");
  const task = await scene.berth.newTask(repository, "agent", ["--agent", "claude"]);
  await pane.open({ name: "agent", task });
  await page.shows("terminal", /^❯/);
  await press(..."first".split(""));
  await page.shows("terminal", /first$/);
  await press("shift+Return", ..."second".split(""));
  await page.shows("terminal", /first\n +second$/);
  await pane.open(other);
  await pane.open({ name: "agent", task });
  await press("shift+Return", ..."third".split(""));
  await page.shows("terminal", /first\n +second\n +third$/);
  await press("Return");
  await page.shows("terminal", /All three came together/);
  assert.deepEqual(server.refusals, []);
});

sceneTest("dead_keys_and_composed_text_arrive_once", async (scene) => {
  const { pane, probe } = await launchProbes(scene);
  // Off, and as Claude Code sets it.
  const keyboardModes = ["\x1b[=0u", "\x1b[=5u"];

  await desktop.withKeyboardLayout("us(intl)", async () => {
    for (const mode of keyboardModes) {
      await pane.print(probe, mode);
      await press("dead_tilde", "slash", "dead_acute", "e", "x", "dead_circumflex", "O");
      await press("adiaeresis", "Left", "dead_tilde", "space", "Return");
      await probe.receives("~/éxÔä\x1b[D~\r");
    }
  });

  await pane.app.quit();
  await startHangulInput(scene.sandbox);
  const korean = await Pane.in(await scene.launch());
  await korean.open(probe);
  await press("shift+space");
  for (const mode of [...keyboardModes, "\x1b[=7u"]) {
    await korean.print(probe, mode);
    // In "rksk" the ㄴ moves on from the first syllable to the second.
    await press(..."gksrmfrksk".split(""), "s", "BackSpace", "Return");
    await probe.receives("한글가나\r");
  }
});

sceneTest("Alt, function keys and the mouse reach the program", async (scene) => {
  const { pane, probe } = await launchProbes(scene);
  await press("alt+b", "alt+BackSpace", "F1", "F5", "F10", "shift+F12", "ctrl+Right", "shift+Tab");
  await probe.receives("\x1bb\x1b\x7f\x1bOP\x1b[15~\x1b[21~\x1b[24;2~\x1b[1;5C\x1b[Z");
  await press("ctrl+v", "ctrl+w", "ctrl+r", "ctrl+space");
  await probe.receives("\x16\x17\x12\x00");

  // Releases are reported, but not those of the window's own shortcuts.
  await pane.print(probe, "\x1b[=3u");
  await press("ctrl+shift+c", "a");
  await probe.receives("a\x1b[97;1:3u");

  await copy(scene.sandbox, "not to be pasted", { selection: "primary" });
  await pane.print(probe, "\x1b[=0u\x1b[?1000h\x1b[?1006h\x1b[2J\x1b[H  here");
  await pane.pointAt("here");
  for (const button of ["wheelUp", "middle", "right"] as const) {
    await desktop.pointer("click", button);
  }
  await probe.receivesLike(/(?:.\[<64;3;1M)+.\[<1;3;1M.\[<1;3;1m.\[<2;3;1M.\[<2;3;1m/);
  await press("z");
  await probe.receives("z");
  await desktop.whileHolding("shift", () => desktop.pointer("click", "right"));
  await pane.shows("menuItems", "Paste", "Select all", "Find");
  await press("Escape");
  await pane.hasKeyboard(probe.task.session);
  await press("z");
  await probe.receives("z");
});
