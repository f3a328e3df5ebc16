import assert from "node:assert/strict";

import { Key } from "selenium-webdriver";

import { ACP_STAND_IN, AgentView, installAcpStandIn } from "./harness/conversation.ts";
import { CostView } from "./harness/cost.ts";
import { Keyring } from "./harness/keyring.ts";
import type { Page } from "./harness/page.ts";
import { Desk } from "./harness/review.ts";
import { type Scene, sceneTest } from "./harness/scene.ts";
import { filesWith } from "./harness/secrets.ts";
import { copy } from "./harness/terminal-desktop.ts";
import { eventually } from "./harness/waiting.ts";
import { total } from "./model/ledger.ts";
import type { Turn } from "./model/script.ts";
import { DUMMY_KEY, LISTED_MODEL, type ModelServer } from "./model/server.ts";

const ROUNDING: Turn = {
  prompt: "Round the total",
  replies: [
    { tool: { name: "read", input: { path: "cart.ts" } } },
    { tool: { name: "edit", input: { path: "cart.ts", old: "floor", new: "round" } } },
    { tool: { name: "shell", input: { command: "echo checked > check.txt" } } },
    { text: "It rounds now." },
  ],
};

const serve = (scene: Scene) => scene.agent(() => {}, [ROUNDING], []);

/** From the Providers page to a form that is ready to save. */
async function fillInProvider({ sandbox }: Scene, page: Page, server: ModelServer) {
  await page.click("Anthropic");
  await page.focusedField("API key");
  await copy(sandbox, DUMMY_KEY);
  await page.chord([Key.CONTROL], "v");
  await page.holds("API key", DUMMY_KEY);
  await page.fill("Address", server.url + Key.ENTER);
  await page.shows("dialog", /with the key that you pasted, and offers 1 model\./);
  await page.focusedField("Add a model");
  await page.type("sonnet");
  await page.offers(LISTED_MODEL);
  await page.type(Key.ENTER);
  await page.holds(`Context window of ${LISTED_MODEL}`, "");
}

sceneTest("a new user with only a key goes from a provider to a reviewed diff", async (scene) => {
  const { sandbox } = scene;
  const [keyring, server] = [await Keyring.start(sandbox), await serve(scene)];
  const shop = await sandbox.repository("shop", { "cart.ts": "Math.floor(total);\n" });
  const app = await scene.launch();
  const { page } = app;
  await page.click("Add a provider");
  await fillInProvider(scene, page, server);
  await page.click("Save provider");
  await page.shows("dialog", new RegExp(`^anthropic/${LISTED_MODEL}$`));
  await keyring.holds(1);
  await page.type(Key.ESCAPE);
  await eventually(async () => assert.equal((await page.agents())["Berth's agent"], "installed"));

  await page.fill("Project folder", shop + Key.ENTER);
  await page.shows("projects", /shop/);
  await page.shortcut("newTask");
  await page.shows("dialog", /^It has no terminal\.$/);
  await page.type(ROUNDING.prompt, Key.ENTER);
  const view = new AgentView(page);
  await page.shows("permission", /echo checked > check\.txt/);
  await view.answer("Allow");
  await view.shows(/^It rounds now\.$/);

  const { input, cacheRead, cacheWrite, output } = total(server.ledger.entries);
  const billed = [input, cacheRead, cacheWrite, output].map((each) => each.toLocaleString("en"));
  const shown = await view.shows(
    /^(\S+) fresh · (\S+) from cache · (\S+) to cache · (\S+) output$/,
  );
  assert.deepEqual(shown.slice(1), billed);
  assert.deepEqual(server.refusals, []);
  const cost = new CostView(app);
  await cost.open();
  await cost.hasTokens(billed);
  await page.type(Key.ESCAPE);

  const desk = new Desk(app);
  await desk.open();
  await desk.changes(["-Math.floor(total);", "+Math.round(total);", "+checked"]);
  const withKey = await filesWith(DUMMY_KEY, sandbox.berthHome);
  assert.deepEqual(
    withKey.filter((name) => !name.startsWith("bin/")),
    [],
  );

  await page.pick("Set up model providers");
  await page.click("Edit Anthropic");
  await page.holds("API key", "");
  await page.click("Test");
  await page.shows("dialog", /with the key in the keychain/);
  await page.type(Key.ESCAPE);
  await page.focusedField("Edit Anthropic");
  await page.type(Key.TAB, Key.ENTER);
  await page.shows("alerts", /^Remove it, and its key from the keychain\?$/);
  await page.type(Key.TAB, Key.ENTER);
  await page.offers("Anthropic");
  await keyring.holds(0);
});

sceneTest(
  "with no provider or keychain, Agent view leads to a key in a variable",
  async (scene) => {
    const { sandbox, berth } = scene;
    const server = await serve(scene);
    const shop = await sandbox.repository("shop", { "cart.ts": "Math.floor(total);\n" });
    await berth.newTask(shop, "cart", ["--agent", "berth"]);
    const { page } = await scene.launch();
    const view = new AgentView(page);
    await page.click("cart");
    await page.shows("messageTools", /^Add a provider$/);
    await view.send("Hello");
    await page.click("Open Providers");
    await fillInProvider(scene, page, server);
    await page.fill("Key variable", "SHOP_KEY");
    await page.click("Save provider");
    await page.shows("alerts", /export SHOP_KEY[^]*keychain cannot be used/);

    sandbox.write(".bashrc", `export SHOP_KEY=${DUMMY_KEY}\n`);
    await page.click("Use the variable");
    await page.shows("dialog", /with the key in SHOP_KEY/);
    await page.click("Save provider");
    await page.click("Berth's agent");
    await page.fill("Allow rules", `shell(echo a, b *)${Key.ENTER}`);
    await page.offers("Remove shell(echo a, b *)");
    await page.click("Close");
    await page.shows("messageTools", new RegExp(`^anthropic/${LISTED_MODEL}$`));
    await page.answerDialog("restartSession");
    await page.shows("tabs", /Idle/);
    await view.send(ROUNDING.prompt);
    await page.shows("permission", /echo checked/);
  },
);

sceneTest("the inbox says how each turn ended", async (scene) => {
  const { sandbox, berth } = scene;
  const { url } = await serve(scene);
  sandbox.configure("[budgets]\ntask_usd = 0.001\n");
  installAcpStandIn(sandbox);
  await berth.run("provider", "add", "anthropic", "--url", url, "--model", LISTED_MODEL);
  const shop = await sandbox.repository("shop");
  await berth.newTask(shop, "watched");
  const { page } = await scene.launch();
  await page.click("watched");
  const stopsFor = (reason: string) => `$answer{stopReason} = '${reason}'`;
  const endings = [
    ["Refused", ACP_STAND_IN, stopsFor("refusal")],
    ["Token limit", ACP_STAND_IN, stopsFor("max_tokens")],
    ["Step limit", ACP_STAND_IN, stopsFor("max_turn_requests")],
    ["Failed", "berth", "Something that the script does not answer"],
    ["Over budget", "berth", ROUNDING.prompt],
  ];
  for (const [index, [word, agent, prompt]] of endings.entries()) {
    const { session } = await berth.newTask(shop, `task ${index}`, ["--agent", agent]);
    await berth.run("prompt", session, prompt);
    await page.shows("inbox", new RegExp(`^task ${index}\\b[^]*^${word}$`));
  }
});
