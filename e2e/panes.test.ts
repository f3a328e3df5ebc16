import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { Button, Key } from "selenium-webdriver";

import { at, Panes } from "./harness/panes.ts";
import { sceneTest } from "./harness/scene.ts";
import { eventually } from "./harness/waiting.ts";

async function runDetached(berth, name, ...args) {
  const id = await berth.start(...args);
  await berth.run("rename", id, name);
  return id;
}

/** Opens the window on a task with a shell of each name, all in one pane. */
async function launchWithTabs(scene, first, ...others) {
  const { app, tasks } = await scene.launchWithTasks("work");
  const ids = { [first]: tasks[0].session };
  await scene.berth.run("rename", tasks[0].session, first);
  for (const name of others) {
    ids[name] = await runDetached(scene.berth, name, "--task", "work", "--agent", "shell");
  }
  const panes = new Panes(app.driver);
  await panes.hold([first, ...others].join(" "));
  return { app, page: app.page, panes, ids };
}

/** Splits, names the new shell, and returns its id. */
async function split({ page, panes }, command, name) {
  const before = await page.focusedSession();
  await panes.press(command);
  await eventually(async () => assert.notEqual(await page.focusedSession(), before));
  await page.answerDialog("renameSession", name);
  await panes.focusIsOn(name);
  return page.focusedSession();
}

let questions = 0;

/** The size that a shell's own terminal has. */
async function sizeOf(berth, session) {
  const mark = `size${(questions += 1)}`;
  await berth.send(session, `echo ${mark} $(stty size)\n`);
  return eventually(async () => {
    const screen = await berth.run("capture", "--scrollback", session);
    const [, rows, cols] = screen.match(`${mark} (\\d+) (\\d+)`) ?? assert.fail(screen);
    return { rows: Number(rows), cols: Number(cols) };
  });
}

const boxesOf = (panes, ...names) => Promise.all(names.map((name) => panes.boxOf(name)));

function untilBox(panes, name, expected) {
  return eventually(async () => {
    const box = await panes.boxOf(name);
    assert.deepEqual(box, { ...box, ...expected });
  });
}

sceneTest("the keyboard splits, resizes and zooms panes, and they come back", async (scene) => {
  const { berth, sandbox } = scene;
  sandbox.write(".bashrc", "PS1='$ '\necho began $(stty size)\n");
  const window = await launchWithTabs(scene, "a");
  const { app, page, panes, ids } = window;
  await panes.mark();
  const whole = await panes.boxOf("a");

  await split(window, "splitRight", "b");
  const c = await split(window, "splitDown", "c");
  await panes.hold("a", "b", "c");
  assert.deepEqual(await panes.marked(), ["a"]);
  const [left, upper, lower] = await boxesOf(panes, "a", "b", "c");
  assert.ok(left.width === upper.width && upper.left === lower.left && upper.top < lower.top);

  await panes.shows(c, /^began/);
  const [, rows, cols] = (await berth.run("capture", c)).match(/began (\d+) (\d+)/);
  const fitted = await sizeOf(berth, c);
  assert.ok(Math.abs(rows - fitted.rows) <= 1 && Math.abs(cols - fitted.cols) <= 1);

  await panes.mark();
  for (const [command, name] of [
    ["focusUp", "b"],
    ["focusDown", "c"],
    ["focusLeft", "a"],
  ]) {
    await panes.press(command);
    await panes.focusIsOn(name);
  }
  await page.type("echo typed $((6*7))", Key.ENTER);
  await panes.shows(ids.a, /^typed 42$/);

  await panes.press("wider");
  await untilBox(panes, "a", { width: left.width + 32 });
  await eventually(async () => assert.ok((await sizeOf(berth, c)).cols < fitted.cols));
  await panes.press("evenOut");
  await untilBox(panes, "a", left);
  assert.deepEqual(await panes.marked(), ["a", "b", "c"]);

  await panes.press("zoom");
  await page.shows("main", /Zoomed\s+2 panes hidden/);
  await untilBox(panes, "a", whole);
  assert.deepEqual(await panes.mounted(), [ids.a]);
  await panes.press("zoom");
  await panes.hold("a", "b", "c");
  assert.deepEqual(await panes.marked(), ["a"]);

  // The CLI's sessions take neither the keyboard nor any room, and a restart keeps its pane.
  await panes.press("focusRight");
  await panes.focusIsOn("b");
  await panes.press("shorter");
  await untilBox(panes, "b", { height: upper.height - 32 });
  await runDetached(berth, "d", "--task", "work", "--agent", "shell");
  await berth.run("restart", c);
  await eventually(async () => assert.ok(!(await panes.mounted()).includes(c)));
  await panes.hold("a", "b d", "c");
  await panes.focusIsOn("b");

  const boxes = await boxesOf(panes, "a", "b", "c");
  await app.quit();
  await berth.run("restart", ids.a);
  const again = await scene.launch();
  const restored = new Panes(again.driver);
  await restored.hold("a", "b d", "c");
  await restored.focusIsOn("b");
  assert.deepEqual(await boxesOf(restored, "a", "b", "c"), boxes);

  await restored.press("focusDown");
  await restored.focusIsOn("c");
  await again.page.answerDialog("closeSession");
  await restored.hold("a", "b d");
  await restored.focusIsOn("b");
  await untilBox(restored, "b", { height: whole.height });

  await again.resize(700, 500);
  await eventually(async () => assert.ok((await restored.boxOf("b")).width < 300));
  await restored.press("splitRight");
  await again.page.shows("toasts", /No room for another pane/);
  assert.equal((await berth.sessions()).length, 3);
});

async function dragTab(panes, name, to) {
  await panes.dragFrom(at(await panes.tabBox(name)), to);
  return eventually(async () => (await panes.previews())[0] ?? assert.fail("no preview"));
}

async function dropTab(panes, name, to) {
  const preview = await dragTab(panes, name, to);
  await panes.release();
  return preview;
}

sceneTest("tabs and dividers are dragged, and tabs move by key and menu too", async (scene) => {
  const { app, page, panes, ids } = await launchWithTabs(scene, "a", "b", "c");
  const whole = await panes.boxOf("a");
  await page.runInShell("echo listening; cat -v");
  await panes.shows(ids.a, /^listening$/);
  await panes.mark();

  // Escape cancels the drag, and the program does not get it.
  await dragTab(panes, "a", at(whole, 0.95));
  await page.type(Key.ESCAPE);
  await eventually(async () => assert.deepEqual(await panes.previews(), []));
  await panes.release();
  await panes.focusIsOn("a");
  await page.type("clean", Key.ENTER);
  await panes.shows(ids.a, /^listening\nclean\nclean$/);
  await panes.hold("a b c");

  await dropTab(panes, "c", at(await panes.tabBox("b"), 0.1));
  await panes.hold("a c b");
  await panes.focusIsOn("c");
  await page.click("a");
  await panes.focusIsOn("a");
  await panes.mark();

  const preview = await dropTab(panes, "a", at(whole, 0.95));
  await panes.hold("c b", "a");
  await panes.focusIsOn("a");
  await untilBox(panes, "a", { left: preview.left, width: preview.width });
  await dropTab(panes, "b", at(await panes.boxOf("a"), 0.5, 0.05));
  await panes.hold("c", "b", "a");
  assert.deepEqual(await panes.marked(), ["a"]);

  await panes.clickAt(at(await panes.boxOf("c")));
  await panes.focusIsOn("c");
  await panes.mark();
  const left = await panes.boxOf("c");
  await panes.dragFrom(at(left, 1), at(left, 0.75));
  await untilBox(panes, "c", { width: Math.round(left.width * 0.75) });
  await page.type(Key.ESCAPE);
  await untilBox(panes, "c", left);
  await panes.release();
  await panes.dragFrom(at(left, 1), at(left, 0));
  await panes.release();
  await untilBox(panes, "c", { width: 240 });
  await panes.focusIsOn("c");
  assert.deepEqual(await panes.marked(), ["a", "b", "c"]);

  await dropTab(panes, "c", at(await panes.boxOf("b")));
  await panes.hold("b c", "a");
  await panes.press("moveEarlier");
  await panes.hold("c b", "a");
  await panes.press("moveLeft");
  await panes.hold("c", "b", "a");
  assert.deepEqual(await panes.marked(), ["a", "c"]);

  await app.resize(700, 500);
  await eventually(async () => assert.ok((await panes.boxOf("c")).width < 300));
  assert.match((await dropTab(panes, "a", at(await panes.boxOf("b"), 0.95))).text, /No room/);
  await page.shows("toasts", /No room/);
  await panes.hold("c", "b", "a");

  await panes.clickAt(at(await panes.tabBox("b")), Button.RIGHT);
  await page.click("Move tab left");
  await panes.hold("c b", "a");
  await panes.focusIsOn("b");
  await panes.clickAt(at(await panes.tabBox("c"), 0.2), Button.RIGHT);
  await page.click("Move tab right");
  await panes.hold("b", "c", "a");
});

const RULER = `<${"-".repeat(209)}>`;

/** Draws a line of 211 columns, notes every resize, and tells its size when asked. */
const WIDE = `trap 'stty size >> ~/resizes' WINCH
ruler() { printf '\\033[?1049h\\033[H\\033[2J%s\\n' '${RULER}'; }
ruler
while :; do
  read -r _ mark _ || continue
  if [ "$mark" = redraw ]; then ruler; else echo "$mark $(stty size)"; fi
done`;

sceneTest("a_hidden_pane_never_resizes_its_terminal", async (scene) => {
  const { berth, sandbox } = scene;
  const resizes = sandbox.write("resizes", "");
  const program = sandbox.script("wide", WIDE);
  const launched = await scene.launchWithTasks("other", "work");
  let { app } = launched;
  let panes = new Panes(app.driver);
  const [other, work] = launched.tasks.map(({ session }) => session);
  const size = ["--cols", "211", "--rows", "50"];
  const wide = await runDetached(berth, "wide", "--task", "work", ...size, "--", program);

  async function relaunch() {
    await app.quit();
    app = await scene.launch();
    panes = new Panes(app.driver);
  }

  /** The shell in view follows the window, which shows that any resize has had its time. */
  async function resizeWindow(width, inView) {
    await panes.shows(inView, /^\$/);
    const { cols } = await sizeOf(berth, inView);
    await app.resize(width, 700);
    await eventually(async () => assert.notEqual((await sizeOf(berth, inView)).cols, cols));
  }

  async function assertIntact() {
    assert.deepEqual(await sizeOf(berth, wide), { rows: 50, cols: 211 });
    assert.equal((await berth.run("capture", wide)).split("\n")[0], RULER);
    assert.equal(readFileSync(resizes, "utf8"), "");
  }

  // In another task.
  await relaunch();
  await resizeWindow(1100, other);
  await assertIntact();

  // Behind a tab.
  await panes.press("secondTask");
  await panes.shows(work, /^\$/);
  await relaunch();
  await resizeWindow(1300, work);
  await assertIntact();

  // In the grid, where it is seen whole.
  await panes.press("grid");
  await app.page.click("Show shells");
  await panes.shows(wide, new RegExp(`^${RULER}$`));
  await relaunch();
  await panes.shows(wide, new RegExp(`^${RULER}$`));
  await app.page.type(Key.ESCAPE);
  await resizeWindow(1100, work);
  await assertIntact();

  // Behind a zoom. Being seen in a split does resize it, so it is widened again afterwards.
  await dropTab(panes, "wide", at(await panes.boxOf("Shell"), 0.95));
  await eventually(() => assert.notEqual(readFileSync(resizes, "utf8"), ""));
  await panes.press("focusLeft");
  await panes.press("zoom");
  await panes.hold("Shell");
  await berth.run("resize", wide, "211", "50");
  await eventually(() => assert.match(readFileSync(resizes, "utf8"), /50 211\n$/));
  await berth.send(wide, "echo redraw\n");
  sandbox.write("resizes", "");
  await relaunch();
  await resizeWindow(1300, work);
  await app.page.shows("main", /Zoomed/);
  await assertIntact();
});
