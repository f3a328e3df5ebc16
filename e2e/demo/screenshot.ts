// Makes docs/screenshot.png from the real window, with Claude Code on the scripted server.
import { mkdirSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "../../scripts/lib/folders.ts";
import { Desk } from "../harness/review.ts";
import { Sandbox } from "../harness/sandbox.ts";
import { Scene } from "../harness/scene.ts";
import { DARK_MODE, LAST_WORDS, MIGRATE, PROMPT, SCRIPT, SHOP_FILES, TOTAL } from "./story.ts";

/** It shows in the picture. Making it fails if it exists, as it is removed afterwards. */
const HOME = "/tmp/demo";
const FILE = join(ROOT, "docs", "screenshot.png");

async function startTasks(scene: Scene): Promise<void> {
  const { sandbox, berth } = scene;
  const shop = await sandbox.repository("shop-api", SHOP_FILES);
  const store = await sandbox.repository("storefront");
  await berth.run("script", "approve", "--repo", shop);
  await scene.claudeCode(SCRIPT, [shop, store]);
  const claude = (prompt: string) => ["--agent", "claude", "--prompt", prompt];
  const asking = ["--", "--permission-mode", "manual"];
  await berth.newTask(shop, "rate-limit-login", claude(PROMPT));
  await berth.newTask(shop, "paginate-orders", [...claude(MIGRATE), ...asking]);
  await berth.newTask(shop, "update-changelog", ["--", "sh", "-c", "exit 0"]);
  await berth.newTask(store, "fix-cart-total", claude(TOTAL));
  await berth.newTask(store, "dark-mode", claude(DARK_MODE));
}

async function photograph(scene: Scene): Promise<void> {
  scene.sandbox.env.GTK_THEME = "Adwaita:dark";
  const app = await scene.launch();
  await app.resize(1440, 860);
  await app.page.click("rate-limit-login");
  await app.page.shows("terminal", new RegExp(LAST_WORDS));
  await new Desk(app).listsChanges(["Not staged 2", "src/limit.ts", "src/routes.ts"]);
  await app.page.shows("landing", /Ready to land on main/);
  await app.page.shows("statusBar", /1 working · 2 need you/);
  await app.page.offers("Approve");
  await app.page.rest();
  await app.screenshot(FILE);
}

mkdirSync(HOME, { mode: 0o700 });
mkdirSync(join(ROOT, "docs"), { recursive: true });
const scene = new Scene(new Sandbox(HOME));
try {
  await startTasks(scene);
  await photograph(scene);
  console.log(`Wrote ${FILE}`);
} finally {
  await scene.dispose();
}
