import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";

import { Cli } from "../harness/cli.ts";
import { sceneTest } from "../harness/scene.ts";
import { packageFile, system } from "./packages.ts";

/** rpm changes its root, which a user may do in a namespace of their own. */
function rpmIn(root, ...args) {
  return system("unshare", "--map-root-user", "rpm", "--root", root, "--dbpath", "/db", ...args);
}

function filesUnder(root) {
  return readdirSync(join(root, "usr"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(root.length));
}

/** Where an rpm's distribution keeps what Debian keeps at `path`. */
function placeInRpm(path) {
  return path.replace("vendor-completions", "site-functions").replace("/doc/", "/licenses/");
}

sceneTest("the rpm installs what the deb does, runs a session and comes off", async (scene) => {
  const { sandbox } = scene;
  const [root, deb] = [join(sandbox.home, "root"), join(sandbox.home, "deb")];
  const refusal = await rpmIn(root, "--install", packageFile(".rpm")).then(assert.fail, String);
  for (const need of ["(git-core >= 2.38)", "libwebkit2gtk-4.1.so.0()", "libc.so.6(GLIBC_2.34)"]) {
    assert.ok(refusal.includes(`\t${need}`), refusal);
  }

  await rpmIn(root, "--install", "--nodeps", packageFile(".rpm"));
  assert.equal(await rpmIn(root, "--verify", "--nodeps", "berth"), "");
  await system("dpkg-deb", "--extract", packageFile(".deb"), deb);
  const inDeb = filesUnder(deb).filter((path) => !path.endsWith("/copyright"));
  assert.deepEqual(new Set(filesUnder(root)), new Set(inDeb.map(placeInRpm)));

  const berth = new Cli(sandbox, join(root, "usr", "bin", "berth"));
  assert.match(await berth.run("run", "--", "sh", "-c", "tty"), /^\/dev\/pts\//);

  await rpmIn(root, "--erase", "berth");
  assert.deepEqual(filesUnder(root), []);
});
