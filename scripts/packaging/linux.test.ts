import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT } from "../lib/folders.ts";
import { HEADLESS, stagingFolder, WINDOW } from "./bundle.ts";

const ENDPOINT = "https://example.com/latest.json";
const BUILT = new Date("2024-05-06T07:08:09Z");
const skip = !existsSync("/etc/debian_version");

const keyFile = (comment) => Buffer.from(`untrusted comment: ${comment}\nRW\n`).toString("base64");
const KEY = keyFile("minisign public key: 0123");

/** Makes a deb in which each program is `echo`. */
function makeDeb(endpoint, key) {
  const [binaries, output] = [stagingFolder(), stagingFolder()];
  for (const name of [WINDOW, ...HEADLESS]) {
    cpSync("/bin/echo", join(binaries, name), { dereference: true });
    utimesSync(join(binaries, name), BUILT, BUILT);
  }
  const folders = { BERTH_BINARIES: binaries, BERTH_PACKAGES: output };
  const env = {
    ...process.env,
    ...folders,
    BERTH_UPDATE_ENDPOINT: endpoint,
    BERTH_UPDATE_KEY: key,
  };
  const args = ["--import", "tsx", "scripts/package.ts", "deb"];
  return { binaries, ...spawnSync(process.execPath, args, { cwd: ROOT, env, encoding: "utf8" }) };
}

test("a deb names its updates, and its programs keep the time of their build", { skip }, () => {
  const { binaries, status, stdout, stderr } = makeDeb(ENDPOINT, KEY);
  assert.equal(status, 0, stderr);
  const root = stagingFolder();
  execFileSync("dpkg-deb", ["--extract", stdout.match(/ MB {2}(.+)/)[1], root]);
  const updates = JSON.parse(readFileSync(join(root, "usr/lib/Berth/updates.json"), "utf8"));
  assert.deepEqual(updates, { endpoint: ENDPOINT, key: KEY });
  assert.deepEqual(statSync(join(root, "usr/bin/berth")).mtime, BUILT);
  assert.deepEqual(statSync(join(binaries, WINDOW)).mtime, BUILT, "the bundler wrote to the build");
});

test("settings with which no update could come are refused", { skip }, () => {
  for (const [endpoint, key, message] of [
    [ENDPOINT, "", /Set both, or neither/],
    ["", KEY, /Set both, or neither/],
    ["http://example.com/latest.json", KEY, /Give the https address/],
    [ENDPOINT, keyFile("rsign encrypted secret key"), /not a public key/],
  ]) {
    const { status, stderr } = makeDeb(endpoint, key);
    assert.match(stderr, message);
    assert.equal(status, 1);
  }
});
