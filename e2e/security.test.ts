import assert from "node:assert/strict";

import { sceneTest } from "./harness/scene.ts";

const ADD_INLINE_SCRIPT = `
  const done = arguments[0];
  document.addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective));
  const script = document.createElement("script");
  script.textContent = "window.inlineScriptRan = true";
  document.head.append(script);
  if (window.inlineScriptRan) done("the script ran");
`;

sceneTest("the page may run no inline script and no ungranted command", async (scene) => {
  const { page, driver } = await scene.launch();
  await page.shows("heading", /Welcome/);

  assert.match(await driver.executeAsyncScript(ADD_INLINE_SCRIPT), /^script-src/);

  assert.equal(await page.refusalOf("call", { method: "core.status", params: {} }), null);
  for (const command of ["plugin:window|minimize", "plugin:app|version"]) {
    assert.match(String(await page.refusalOf(command)), /not allowed/, command);
  }
});

sceneTest("HTML in a task's name stays text", async (scene) => {
  const name = "<img src=x><b>bold</b>";
  const { page } = (await scene.launchWithTasks(name)).app;
  await page.shortcut("closeTask");
  for (const region of ["tasks", "heading", "dialog"]) {
    await page.shows(region, new RegExp(name));
    const tags = await page.tagsIn(region);
    assert.ok(!tags.includes("img") && !tags.includes("b"), `${region} holds ${tags.join()}`);
  }
});
