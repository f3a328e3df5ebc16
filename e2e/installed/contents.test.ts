import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { binary } from "../harness/binaries.ts";
import { onlyWindowOf } from "../harness/desktop.ts";
import { findProgram } from "../harness/sandbox.ts";
import { sceneTest } from "../harness/scene.ts";
import { eventually } from "../harness/waiting.ts";
import { DESKTOP_ENTRY, LICENCES, system, useDefaultFolders } from "./packages.ts";

function entryValue(key) {
  return readFileSync(DESKTOP_ENTRY, "utf8").match(new RegExp(`^${key}=(.*)$`, "m"))[1];
}

sceneTest("a launcher opens a folder through the desktop entry", async ({ sandbox, berth }) => {
  assert.equal(await system("desktop-file-validate", DESKTOP_ENTRY), "");
  const state = useDefaultFolders(sandbox);
  sandbox.link("berth-desktop", binary("berth-desktop"));
  const folder = await sandbox.repository("café shop");

  const launch = ["launch", DESKTOP_ENTRY, folder];
  spawn(findProgram("gio"), launch, { cwd: "/", env: sandbox.env, stdio: "ignore" });
  const window = await eventually(() => onlyWindowOf(sandbox.processes()));
  await eventually(async () =>
    assert.match((await onlyWindowOf([window.pid])).title, /^café shop/),
  );
  assert.match(await berth.run("project", "ls"), /café shop/);
  assert.ok(existsSync(join(state, "berth.db")));

  // By these a dock finds the window's entry, and the entry's icon.
  const classes = await system("xprop", "-id", window.id, "WM_CLASS");
  assert.ok(classes.includes(`"${entryValue("StartupWMClass")}"`), classes);
  for (const size of [32, 128, 256, 512]) {
    const icon = `/usr/share/icons/hicolor/${size}x${size}/apps/${entryValue("Icon")}.png`;
    assert.equal(await system("identify", "-format", "%w", icon), `${size}`);
  }
});

sceneTest("the deb is whole, with its licences and a manual of every command", async (scene) => {
  assert.equal(await system("dpkg", "--verify", "berth"), "");
  const files = (await system("dpkg", "--listfiles", "berth")).split("\n");
  const documents = files.filter((file) => file.startsWith("/usr/share/doc/berth/"));
  assert.deepEqual(documents.map((file) => basename(file)).sort(), [...LICENCES, "copyright"]);

  const manual = await system("man", "berth");
  const commands = (await scene.berth.run("--help")).match(/(?<=^ {2})[a-z]+(?= {2})/gm);
  assert.ok(commands.includes("attach"));
  for (const command of commands.filter((name) => name !== "help")) {
    assert.match(manual, new RegExp(`berth.${command}\\b`));
  }
});

/** Each shell's usual way to switch completion on. None is told of Berth. */
const SHELLS = {
  bash: [".bashrc", ". /usr/share/bash-completion/bash_completion; PS1='ready> '"],
  zsh: [".zshrc", "autoload -U compinit; compinit; PS1='ready> '"],
  fish: [".config/fish/config.fish", "function fish_prompt; printf 'ready> '; end"],
};

sceneTest("Tab completes a command in bash, zsh and fish", async ({ sandbox, berth }) => {
  // Or fish would first make completions from every man page.
  sandbox.write(".local/share/fish/generated_completions/none", "");
  for (const [shell, [file, settings]] of Object.entries(SHELLS)) {
    sandbox.write(file, `${settings}\n`);
    const session = await berth.start("--env", "PATH=/usr/bin:/bin", "--", findProgram(shell));
    await berth.shows(session, /^ready>/);
    await berth.send(session, "berth task lan\t--he\tend");
    await berth.shows(session, /^ready> berth task land --help end/);
  }
});
