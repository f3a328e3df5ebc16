// Putting Berth on another machine, and upgrading it there.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { machine } from "node:os";
import { basename, join } from "node:path";

import { binariesFolder } from "../scripts/lib/folders.ts";
import { Api } from "./harness/api.ts";
import { findProgram } from "./harness/sandbox.ts";
import { OnTerminal, refusal } from "./harness/ssh-commands.ts";
import {
  asOlderRelease,
  checksumsIn,
  copyPrograms,
  makeTarball,
  needingGlibc299,
  OLDER_RELEASE,
  publishChecksum,
  RELEASE,
  serveRelease,
} from "./harness/ssh-releases.ts";
import { remoteTest, type Remote } from "./harness/ssh.ts";
import { eventually } from "./harness/waiting.ts";

const BARE = { hasBerth: false };
const WRONG_CHECKSUM = "0".repeat(64);
const CONSENT = /\[y\/N\]/i;

function folderOn({ sandbox }: Remote): string {
  return join(sandbox.home, ".local", "lib", "berth");
}

function everythingOn({ sandbox }: Remote): string[] {
  return readdirSync(sandbox.home, { recursive: true, encoding: "utf8" }).toSorted();
}

async function assertInstalledFrom(programs: string, remote: Remote): Promise<void> {
  assert.deepEqual(checksumsIn(folderOn(remote)), checksumsIn(programs));
  const { release, upgrade } = await remote.until("connected");
  assert.deepEqual([release, upgrade], [RELEASE, null]);
  assert.equal((await remote.berth.run("run", "--", "sh", "-c", "echo works")).trim(), "works");
}

/** Not even a part of an upload is left, and it can be tried again. */
async function assertNotInstalled(remote: Remote): Promise<void> {
  await remote.until("needs_install");
  const folder = folderOn(remote);
  await eventually(() => assert.deepEqual(existsSync(folder) ? readdirSync(folder) : [], []));
}

remoteTest("nothing is installed without consent", BARE, async ({ sandbox, berth }, remote) => {
  const before = everythingOn(remote);
  assert.match(await refusal(remote.add()), /berth machine install box/);
  assert.deepEqual((await remote.until("needs_install")).offer, {
    platform: `Linux ${machine()}`,
    folder: folderOn(remote),
    release: RELEASE,
    source: { kind: "own" },
  });
  assert.match(await refusal(remote.berth.sessions()), /install/);
  await berth.run("machine", "rm", "box");

  const declining = new OnTerminal(sandbox, "machine", "add", "box");
  await declining.answer(CONSENT, "");
  await declining.exitsWith(1);
  assert.deepEqual(everythingOn(remote), before);
  await berth.run("machine", "rm", "box");

  const agreeing = new OnTerminal(sandbox, "machine", "add", "box");
  await agreeing.answer(CONSENT, "y");
  await agreeing.exitsWith(0);
  await assertInstalledFrom(binariesFolder(), remote);
});

remoteTest("programs that the user has put there are found", BARE, async ({ berth }, remote) => {
  await refusal(remote.add());
  await remote.until("needs_install");
  copyPrograms(remote.sandbox.bin, (program) => program);
  await berth.run("machine", "connect", "box");
  assert.equal((await remote.until("connected")).release, RELEASE);
  assert.ok(!existsSync(folderOn(remote)));
});

remoteTest("an install that is cut off can be done again", BARE, async ({ berth }, remote) => {
  const { network } = remote;
  await refusal(remote.add());
  const cut = network.cutBeforeReply(() => network.bytes.sent > 1 << 20);
  await refusal(berth.run("machine", "install", "box"));
  await cut;
  network.restore();
  await remote.until("needs_install");
  await berth.run("machine", "install", "box");
  await assertInstalledFrom(binariesFolder(), remote);
  assert.deepEqual(readdirSync(folderOn(remote)), ["berth", "berth-pty-host"]);
});

remoteTest("a tarball is installed if its checksum is right", BARE, async (scene, remote) => {
  const { file, programs } = await makeTarball(scene.sandbox);
  const sums = scene.sandbox.read("downloads/SHA256SUMS");
  publishChecksum(file, WRONG_CHECKSUM);
  assert.match(await refusal(remote.add("--tarball", file)), /checksum|SHA256SUMS/);
  await assertNotInstalled(remote);

  scene.sandbox.write("downloads/SHA256SUMS", sums);
  await scene.berth.run("machine", "install", "box", "--tarball", `downloads/${basename(file)}`);
  await assertInstalledFrom(programs, remote);
});

remoteTest("a download is installed if its checksum is right", BARE, async (scene, remote) => {
  const tarball = await makeTarball(scene.sandbox);
  const { address, requests } = await serveRelease(tarball);
  await scene.berth.run("config", "set", "updates.release_address", address);
  await refusal(remote.add());
  assert.equal((await remote.until("needs_install")).offer.source.kind, "download");
  assert.deepEqual(requests, [], "it was downloaded before the user agreed");

  const sums = scene.sandbox.read("downloads/SHA256SUMS");
  publishChecksum(tarball.file, WRONG_CHECKSUM);
  assert.match(await refusal(scene.berth.run("machine", "install", "box")), /checksum|SHA256SUMS/);
  await assertNotInstalled(remote);

  scene.sandbox.write("downloads/SHA256SUMS", sums);
  await scene.berth.run("machine", "install", "box");
  await assertInstalledFrom(tarball.programs, remote);
  const wanted = ["SHA256SUMS", basename(tarball.file)].map((name) => `/latest/${name}`);
  assert.deepEqual(new Set(requests), new Set(wanted));
});

remoteTest("programs that arrive damaged are not installed", BARE, async (_, remote) => {
  const damage = 'for file; do [ ! -f "$file" ] || echo >> "$file"; done';
  const sum = `{ cat; echo; } | '${findProgram("sha256sum")}'`;
  const real = `exec '${findProgram("sha256sum")}' "$@"`;
  remote.sandbox.script("sha256sum", `${damage}; [ $# = 0 ] || ${real}; ${sum}`);
  assert.match(await refusal(remote.add("--install")), /checksum|damaged/);
  await assertNotInstalled(remote);
});

remoteTest("another architecture is named, and gets nothing", BARE, async (scene, remote) => {
  const other = machine() === "aarch64" ? "x86_64" : "aarch64";
  remote.sandbox.script("uname", `[ "$1" = -m ] && echo ${other} || echo Linux`);
  const before = everythingOn(remote);
  const tarball = `berth-headless-${RELEASE}-linux-${other}.tar.gz`;
  const complaint = await refusal(remote.add("--install"));
  assert.ok(complaint.includes(tarball), complaint);
  const { offer } = await remote.until("needs_install");
  assert.deepEqual(offer.source, { kind: "missing", tarball });

  const { file } = await makeTarball(scene.sandbox);
  const mismatch = await refusal(scene.berth.run("machine", "install", "box", "--tarball", file));
  assert.ok(mismatch.includes(other) && mismatch.includes(machine()), mismatch);
  assert.deepEqual(everythingOn(remote), before);
});

remoteTest("too old a glibc is named, with the one needed", BARE, async ({ sandbox }, remote) => {
  const { file } = await makeTarball(sandbox, needingGlibc299);
  const glibc = await sandbox.run(findProgram("getconf"), ["GNU_LIBC_VERSION"]);
  const complaint = await refusal(remote.add("--tarball", file));
  assert.match(complaint, /glibc 2\.99/);
  assert.ok(complaint.includes(glibc.replace("glibc", "").trim()), complaint);
  await assertNotInstalled(remote);
});

remoteTest(
  "an older core works, and is upgraded under its session",
  BARE,
  async (scene, remote) => {
    const { berth, sandbox } = remote;
    const there = new Api(sandbox);
    const releaseOfCore = async () => (await there.call("core.status", {})).release;
    copyPrograms(sandbox.bin, asOlderRelease);
    await remote.add();
    const { release, upgrade } = await remote.until("connected");
    assert.deepEqual([release, upgrade?.release], [OLDER_RELEASE, RELEASE]);

    await sandbox.repository("shop");
    const { session } = await berth.newTask("shop", "work");
    const terminal = new OnTerminal(scene.sandbox, "--on", "box", "attach", session);
    await terminal.answer(/\$/, "kept=$((6 * 7)); echo before-$kept");
    await terminal.shows(/before-42/);
    const sessions = await berth.sessions();
    assert.equal(await releaseOfCore(), OLDER_RELEASE, "it was replaced without consent");
    assert.ok(!existsSync(folderOn(remote)));

    await scene.berth.run("machine", "install", "box");
    await assertInstalledFrom(binariesFolder(), remote);
    await eventually(async () => assert.equal(await releaseOfCore(), RELEASE));
    assert.deepEqual(await berth.sessions(), sessions);
    await berth.send(session, "echo after-$kept\r");
    await terminal.shows(/after-42/);
  },
);
