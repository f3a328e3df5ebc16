import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT } from "../lib/folders.ts";
import { stagingFolder, TAURI, version } from "./bundle.ts";
import { type Manifest, updateManifest } from "./manifest.ts";

const TAG = `v${version()}`;
const SERVED_AT = "https://example.com/download";
const UPDATES = {
  "darwin-aarch64-app": "Berth_1_universal.app.tar.gz",
  "darwin-x86_64-app": "Berth_1_universal.app.tar.gz",
  "linux-x86_64-appimage": "Berth_1_amd64.AppImage",
  "linux-x86_64-deb": "Berth_1_amd64.deb",
  "linux-x86_64-rpm": "Berth-1-1.x86_64.rpm",
  "windows-x86_64-nsis": "Berth_1_x64-setup.exe",
};
const OTHERS = ["Berth_1_universal.dmg", "berth-1-x86_64-linux.tar.gz"];

function folderOf(names: string[]): string {
  const folder = stagingFolder();
  for (const name of names) writeFileSync(join(folder, name), name);
  return folder;
}

function newKeys() {
  const file = join(stagingFolder(), "key");
  execFileSync(process.execPath, [TAURI, "signer", "generate", "--ci", "-w", file], {
    stdio: "pipe",
  });
  return {
    TAURI_SIGNING_PRIVATE_KEY: readFileSync(file, "utf8"),
    BERTH_UPDATE_KEY: readFileSync(`${file}.pub`, "utf8"),
  };
}

/** Returns what it complains of. */
function release(tag: string, folder: string, keys = {}): string {
  const args = ["--import", "tsx", "scripts/release.ts", tag, folder, SERVED_AT];
  const env = { PATH: process.env.PATH, ...keys };
  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd: ROOT,
    env,
    encoding: "utf8",
  });
  return status === 0 ? "" : stderr || "it failed";
}

test("a release offers each kind of install its own signed package, and sums every file", () => {
  const folder = folderOf([...Object.values(UPDATES), ...OTHERS]);
  assert.equal(release(TAG, folder, newKeys()), "");

  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  const platforms: Manifest["platforms"] = {};
  for (const [target, name] of Object.entries(UPDATES)) {
    platforms[target] = { url: `${SERVED_AT}/${name}`, signature: read(`${name}.sig`) };
  }
  assert.deepEqual(JSON.parse(read("latest.json")), { version: version(), platforms });
  const checked = execFileSync("sha256sum", ["--check", "SHA256SUMS"], { cwd: folder }).toString();
  for (const name of [...Object.values(UPDATES), ...OTHERS, "latest.json"]) {
    assert.ok(checked.includes(`${name}: OK`), name);
  }
  const another = { version: "99.0.0", folder, baseUrl: SERVED_AT };
  assert.throws(() => updateManifest(another), /does not name 99\.0\.0/);
});

test("there is no manifest with the wrong tag or key, or without keys", () => {
  const folder = folderOf([UPDATES["linux-x86_64-deb"]]);
  const { BERTH_UPDATE_KEY } = newKeys();
  assert.match(release("v99.0.0", folder), /The tag is v99\.0\.0/);
  assert.match(release(TAG, folder, { BERTH_UPDATE_KEY }), /must be signed/);
  assert.match(release(TAG, folder, { ...newKeys(), BERTH_UPDATE_KEY }), /not a pair/);
  assert.ok(!existsSync(join(folder, "SHA256SUMS")));

  assert.equal(release(TAG, folder, { BERTH_UPDATE_KEY: "", TAURI_SIGNING_PRIVATE_KEY: "" }), "");
  assert.ok(existsSync(join(folder, "SHA256SUMS")));
  assert.ok(!existsSync(join(folder, "latest.json")));
});
