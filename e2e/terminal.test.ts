import assert from "node:assert/strict";

import * as desktop from "./harness/desktop.ts";
import { press } from "./harness/desktop.ts";
import { kill } from "./harness/processes.ts";
import { findProgram } from "./harness/sandbox.ts";
import { sceneTest } from "./harness/scene.ts";
import { copy } from "./harness/terminal-desktop.ts";
import * as faults from "./harness/terminal-faults.ts";
import { Probe } from "./harness/terminal-probe.ts";
import { clipboardHolds, launchProbes, numberedLines, Pane } from "./harness/terminal.ts";
import { eventually } from "./harness/waiting.ts";

sceneTest("modes_return_on_reattach", async (scene) => {
  const { pane, probe, other } = await launchProbes(scene);
  await pane.print(probe, "underneath\x1b[?1049h\x1b[H\x1b[?1h\x1b[?2004h\x1b[?1002h\x1b[?1006h");
  await probe.print("\x1b[Hon top");
  await copy(scene.sandbox, "text");

  // These keys are typed before the snapshot that says how to encode them has arrived.
  await pane.open(other);
  await probe.withHostFrozen(scene, async () => {
    await pane.open(probe);
    await press("a", "Up", "B", "ctrl+shift+v", "Down", "space");
  });
  await probe.receives("a\x1bOAB\x1b[200~text\x1b[201~\x1bOB ");

  await pane.print(probe, "\x1b[>1u");
  await pane.app.kill();
  const again = await Pane.in(await scene.launch());
  await again.open(probe);
  await again.pointAt("on top");
  await desktop.pointer("click");
  // WebKit queues keys and buttons apart, so a key could overtake the release.
  await probe.receives("\x1b[<0;1;1M\x1b[<0;1;1m");
  await press("Escape");
  await probe.receives("\x1b[27u");
  assert.doesNotMatch((await again.page.texts("terminal")).join(), /underneath/);
  await probe.print("\x1b[?1049l");
  await again.page.shows("terminal", /^underneath/);

  // It dies with the mouse and the alternate screen on, and yet its output scrolls and selects.
  await again.print(probe, `\n${numberedLines(200)}\x1b[?1049h`);
  await kill((await scene.berth.sessions()).find(({ id }) => id === probe.task.session)!.pid);
  await again.page.shows("outcome", /SIGKILL/);
  await again.open(other);
  await again.open(probe);
  await again.page.shows("terminal", /^mark 1$/);
  await press("ctrl+shift+Home");
  await again.select("underneath");
  await press("ctrl+shift+c");
  await clipboardHolds("underneath");
});

sceneTest("a query gets one reply while visible, and a snapshot sends nothing", async (scene) => {
  const { pane, probe, other } = await launchProbes(scene);
  await probe.print("\x1b[2J\x1b[3;5H\x1b[6n\x1b[c\x1b[5n\x1b[?2004$p\x1b[?u\x1b[>c");
  await probe.receives("\x1b[3;5R\x1b[?1;2c\x1b[0n\x1b[?2004;2$y\x1b[?0u\x1b[>0;276;0c");
  await pane.print(probe, `${numberedLines(100)}\x1b[?1004h`);
  await probe.receives("\x1b[I");

  await pane.open(other);
  await probe.receives("\x1b[O");
  await probe.print("\x1b[5n");
  await probe.receives("\x1b[0n");
  await pane.open(probe);
  await probe.receives("\x1b[I");

  // The scrollback comes in a second snapshot.
  await press("ctrl+shift+Home");
  await pane.page.shows("terminal", /line 1$/);
  await press("x");
  await probe.receives("x");
});

const redOf = (index: number) => index * 8;

function blocks(index: number): string {
  return `\x1b[H\x1b[38;2;${redOf(index)};64;128m${`${"█".repeat(20)}\n`.repeat(4)}\x1b[m`;
}

sceneTest("panes_repaint_after_switching_and_context_loss", async (scene) => {
  const repository = await scene.sandbox.repository("shop");
  const probes: Probe[] = [];
  for (let index = 0; index < 25; index += 1) {
    const probe = await Probe.start(scene, repository, `task-${index}`);
    await probe.print(`${blocks(index)}I am ${index}`);
    probes.push(probe);
  }
  // As on a machine with a GPU.
  scene.sandbox.env.WEBKIT_DISABLE_COMPOSITING_MODE = "0";
  const pane = await Pane.in(await scene.launch());
  await pane.open(probes[0]!);

  /** One colour alone also means that the blocks meet without seams. */
  const showsBlocksOf = (index: number) =>
    eventually(async () => {
      const { x, y } = await faults.screenOrigin(pane.app);
      const area = [
        { x: x + 2, y: y + 2 },
        { x: x + 100, y: y + 50 },
      ] as const;
      const reds = new Set(await desktop.redsBetween(pane.window, ...area));
      const isRight = (red: number) => Math.abs(red - redOf(index)) <= 2;
      assert.ok(reds.size > 0 && [...reds].every(isRight), `${index} has ${[...reds].join()}`);
    });
  const walk = async (steps: number, check: (index: number) => Promise<unknown>) => {
    for (let step = 1; step <= steps; step += 1) {
      await press("ctrl+shift+j");
      await check(step % probes.length);
    }
  };

  await walk(175, (index) => pane.page.shows("terminal", new RegExp(`^I am ${index}$`)));
  await showsBlocksOf(0);
  await pane.shows("canvas");

  scene.sandbox.configure('[terminal]\nrenderer = "webgl"\n');
  await pane.shows("canvas", "");
  await walk(25, async (index) => {
    await showsBlocksOf(index);
    await pane.shows("canvas", "");
  });
  assert.equal((await pane.texts("screens")).length, 1);

  for (let losses = 1; losses <= 2; losses += 1) {
    await faults.loseWebglContext(pane.app);
    await probes[0]!.print(blocks(losses));
    await pane.shows("canvas", "");
    await showsBlocksOf(losses);
  }
  await faults.loseWebglContext(pane.app);
  await pane.page.shows("terminal", /^I am 0$/);
  await pane.shows("canvas");
});

sceneTest("a flood can be interrupted, and leaves the scrollback whole", async (scene) => {
  scene.sandbox.link("yes", findProgram("yes"));
  const { app } = await scene.launchWithTasks("work");
  const pane = await Pane.in(app);
  await app.page.runInShell("yes");
  await app.page.shows("terminal", /^y\ny$/);
  await press("ctrl+c");
  await app.page.runInShell("seq 2000000");
  await app.page.shows("terminal", /^2000000\n\$$/);

  await press("ctrl+shift+Home");
  const first = await eventually(async () => {
    const top = Number(await pane.showsAtTop(/^\d+$/));
    assert.ok(top <= 2_000_000 - 10_000, `the scrollback starts at ${top}`);
    return top;
  });
  const expected = Array.from({ length: 2_000_000 - first + 1 }, (_, index) => first + index);
  await pane.pointAt(String(first));
  await desktop.pointer("click", "right");
  await app.page.click("Select all");
  await app.page.focusedSession();
  await press("ctrl+shift+c");
  await clipboardHolds(`${expected.join("\n")}\n$ `);
});

sceneTest("a snapshot keeps the picture, the place and the selection", async (scene) => {
  const { pane, page, probe, reattach } = await launchProbes(scene);
  await pane.print(probe, numberedLines(9000));

  // The wheel turns before the scrollback has been asked for.
  await reattach();
  await pane.pointAt("line 8990");
  const atBottom = await pane.showsAtTop(/^line/);
  await desktop.pointer("click", "wheelUp");
  await pane.showsAtTop(new RegExp(`^(?!${atBottom}$)line`));
  await press("ctrl+shift+Home", "shift+Next");
  const top = await pane.showsAtTop(/^line \d\d$/);
  const selected = (await page.texts("terminal"))[5]!;
  await pane.select(selected);

  // Restoring the window brings a screen-only snapshot, and then one in which every row has moved.
  await desktop.minimise(pane.window);
  await eventually(async () => assert.equal(await faults.visibility(pane.app), "hidden"));
  await probe.print(
    `\x1b]52;c;${btoa("unseen")}\x07\x1b]4;1;#123456\x07${numberedLines(7, "later")}`,
  );
  await eventually(async () => {
    assert.match(await scene.berth.run("capture", probe.task.session), /later 7/);
  });
  await copy(scene.sandbox, "untouched");
  const frames = await faults.watchFrames(pane.app, selected);
  await desktop.activate(pane.window);
  await faults.untilPaletteHas(pane.app, "#123456");
  await page.rest();
  assert.equal((await frames()).without, 0);
  assert.ok((await frames()).with > 0);
  assert.equal((await page.texts("terminal"))[0], top);
  await clipboardHolds("untouched");
  await press("ctrl+shift+c");
  await clipboardHolds(selected);
  await press("ctrl+shift+End");
  await page.shows("terminal", /^later 7$/);

  // The scrollback is asked for in the middle of a drag.
  await reattach();
  await pane.startSelecting("later 3");
  await pane.app.driver.executeScript(
    'document.querySelector(".xterm").dispatchEvent(new WheelEvent("wheel", { deltaY: -20 }))',
  );
  const [, end] = await pane.locate("later 4");
  await desktop.movePointer(pane.window, { ...end, x: end.x + 3 });
  await desktop.pointer("mouseup");
  await press("ctrl+shift+Home");
  await page.shows("terminal", /^line 1$/);
  await press("ctrl+shift+c");
  await clipboardHolds("later 3\nlater 4");

  // A pane that was left scrolled back returns there.
  await reattach();
  await page.shows("terminal", /^line 1$/);
});

sceneTest("a terminal that throws is rebuilt, but not for ever", async (scene) => {
  const { pane, page, probe } = await launchProbes(scene);
  await faults.breakParser(pane.app, 1);
  await pane.print(probe, faults.BREAKING_TEXT);
  await pane.hasKeyboard(probe.task.session);
  await press("a");
  await probe.receives("a");

  await faults.breakParser(pane.app, 1000);
  await probe.print(`${faults.BREAKING_TEXT}\nafter the fault`);
  await page.shows("alerts", /keeps failing to draw/);
  await faults.breakParser(pane.app, 0);
  await page.click("Reconnect");
  await page.shows("terminal", /^after the fault$/);
});
