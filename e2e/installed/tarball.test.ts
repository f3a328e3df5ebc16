import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

import { binary } from "../harness/binaries.ts";
import { runATaskWithOwnBerth } from "../harness/headless.ts";
import { findProgram } from "../harness/sandbox.ts";
import { sceneTest } from "../harness/scene.ts";
import { LICENCES, packageFile, system, useDefaultFolders } from "./packages.ts";

const ON_EVERY_SERVER = /^(linux-vdso|lib(c|m|z|gcc_s))\.so|\/ld-linux/;

sceneTest("the tarball runs a task with no display and no GUI library", async ({ sandbox }) => {
  const prefix = join(sandbox.home, ".local");
  await system("tar", "-xf", packageFile(".tar.gz"), "--strip-components=1", "-C", prefix);
  for (const program of ["berth", "berth-pty-host"]) {
    const libraries = (await system("ldd", join(sandbox.bin, program))).trim().split(/\n\s*/);
    assert.deepEqual(
      libraries.filter((line) => !ON_EVERY_SERVER.test(line)),
      [],
    );
  }
  // Or one of the two would pass for an upgrade of the other.
  assert.deepEqual(statSync(join(sandbox.bin, "berth")).mtime, statSync(binary("berth")).mtime);
  assert.deepEqual(readdirSync(join(prefix, "share", "doc", "berth")), LICENCES);
  const manual = await sandbox.run(findProgram("man"), ["--where", "berth"]);
  assert.equal(manual.trim(), join(prefix, "share", "man", "man1", "berth.1.gz"));

  useDefaultFolders(sandbox);
  sandbox.dropDesktop();
  const berth = await runATaskWithOwnBerth(sandbox);
  await assert.rejects(berth.run(), /Install the desktop app/);
});
