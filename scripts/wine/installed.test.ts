// One user's way from installing to uninstalling. Each test goes on from the one before.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";

import { eventually } from "../../e2e/harness/waiting.ts";
import type { Agents, Health, Session, Status } from "../../ui/src/api/generated.ts";
import { binariesFolder, ROOT } from "../lib/folders.ts";
import { copyProgram, stagingFolder } from "../packaging/bundle.ts";
import { buildInstaller, PROGRAMS } from "../packaging/mingw-installer.ts";
import { Prefix, windowsPath } from "./prefix.ts";

const windows = new Prefix();
const variable = (name: string) => windows.ok(["cmd", "/c", "echo", `%${name}%`]).trim();
const FOLDER = `${variable("LOCALAPPDATA")}\\Programs\\Berth`;
const STATE = `${variable("LOCALAPPDATA")}\\berth`;
const SHORTCUT = `${variable("APPDATA")}\\Microsoft\\Windows\\Start Menu\\Programs\\Berth.lnk`;
const REGISTERED = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\Berth";
const USERS = "HKCU\\Environment";
const MACHINES = "HKLM\\System\\CurrentControlSet\\Control\\Session Manager\\Environment";
/** Three times what NSIS's own strings hold. */
const LONG_PATH = Array.from({ length: 100 }, (_, n) => `%USERPROFILE%\\some tools\\no ${n}`).join(
  ";",
);
/** It runs until it is ended, and needs no terminal. */
const LONG_RUNNING = "notepad";

const installer = installerOf(binariesFolder(), {
  compressed: basename(binariesFolder()) === "release",
});

function installerOf(binaries: string, options = { compressed: false }): string {
  return buildInstaller({ binaries, output: stagingFolder() }, options);
}

/** A later build, whose window is a second `berth`: Wine has no WebView2. */
function laterInstaller(): string {
  const later = stagingFolder();
  for (const name of PROGRAMS) copyProgram(join(binariesFolder(), name), join(later, name));
  utimesSync(join(later, "berth.exe"), new Date(), new Date());
  copyProgram(join(later, "berth.exe"), join(later, "berth-desktop.exe"));
  return installerOf(later);
}

function berth<T>(...args: string[]): T {
  return JSON.parse(windows.ok([`${FOLDER}\\berth.exe`, "--json", ...args])) as T;
}

function setPath(value: string, key = USERS): void {
  windows.ok(["reg", "add", key, "/f", "/v", "Path", "/t", "REG_EXPAND_SZ", "/d", value]);
}

function pathIn(key: string): string | undefined {
  const { stdout } = windows.run(["reg", "query", key, "/v", "Path"]);
  return /REG_EXPAND_SZ {4}(.*)/.exec(stdout)?.[1];
}

const userPath = () => pathIn(USERS);

function runs(pid: number | null): boolean {
  const listed = windows.ok(["wmic", "process", "get", "processid"]).replaceAll("\0", "");
  return listed.split(/\s+/).includes(String(pid));
}

/** It starts a copy of itself, and returns at once. */
async function uninstall(): Promise<void> {
  windows.ok([`${FOLDER}\\uninstall.exe`, "/S"]);
  await eventually(() => assert.notEqual(windows.run(["reg", "query", REGISTERED]).status, 0));
  assert.equal(existsSync(windows.file(FOLDER)), false);
  assert.equal(existsSync(windows.file(SHORTCUT)), false);
}

const live = () => berth<Session[]>("ls").map(({ id, pid, host_pid }) => ({ id, pid, host_pid }));

test("the command is found by name, and a user who had no PATH is left with none", async () => {
  windows.ok([installer, "/S"]);
  assert.equal(userPath(), FOLDER);
  assert.match(windows.ok(["cmd", "/c", "berth", "--version"]), /^berth \d/);
  await uninstall();
  assert.equal(userPath(), undefined);
});

test("it installs for one user, and adds itself once to a long PATH", () => {
  setPath(LONG_PATH);
  for (const option of ["/S", "/P"]) windows.ok([installer, option, "/UPDATE"]);
  assert.equal(existsSync(windows.file(SHORTCUT)), false);
  windows.ok([installer, "/S"]);
  assert.equal(userPath(), `${LONG_PATH};${FOLDER}`);
  const texts = ["LICENSE-APACHE", "LICENSE-MIT", "THIRD-PARTY-NOTICES.txt"];
  assert.deepEqual(
    readdirSync(windows.file(FOLDER)).sort(),
    [...PROGRAMS, ...texts, "uninstall.exe"].sort(),
  );
  assert.ok(existsSync(windows.file(SHORTCUT)));
});

test("the first command starts a core, which answers on a named pipe", () => {
  const status = berth<Status>("status");
  assert.equal(status.home, STATE);
  assert.equal(berth<Status>("status").core_pid, status.core_pid);
  assert.match(readFileSync(windows.file(`${STATE}\\run\\core.sock`), "utf8"), /^berth-\w{32}$/);
  assert.match(windows.ok([`${STATE}\\bin\\current\\berth.exe`, "--version"]), /^berth \d/);
});

test("settings are saved, and doctor finds only git missing", () => {
  berth("config", "set", "default_agent", "shell");
  const file = windows.file(berth<Status>("status").settings_file);
  assert.match(readFileSync(file, "utf8"), /^default_agent = "shell"/m);
  const { stdout } = windows.run([`${FOLDER}\\berth.exe`, "--json", "doctor"]);
  const failed = (JSON.parse(stdout) as Health).checks.filter(
    ({ verdict }) => verdict === "failed",
  );
  assert.deepEqual(
    failed.map(({ name }) => name),
    ["Git"],
  );
});

test("an agent that is installed while the core runs is found", () => {
  const state = () => berth<Agents>("agents").agents.find(({ name }) => name === "codex");
  assert.equal(state()?.availability.state, "not_installed");
  writeFileSync(windows.file("C:\\users\\codex.cmd"), "");
  // Wine leaves the user's own PATH out of a new environment.
  const before = pathIn(MACHINES) ?? assert.fail("the machine has no PATH");
  setPath(`${before};C:\\users`, MACHINES);
  berth("env", "refresh");
  // Wine gives each command the registry's PATH, so now only the core can know the folder.
  setPath(before, MACHINES);
  assert.equal(state()?.availability.state, "installed");
});

test("transcripts are counted once", () => {
  const recorded = join(ROOT, "crates", "cli", "tests", "transcripts");
  cpSync(recorded, windows.file("C:\\copied é"), { recursive: true });
  for (const agent of ["claude", "codex", "gemini", "opencode"]) {
    const read = (folder: string) =>
      berth<{ new_calls: number }>("usage", "import", "--agent", agent, `${folder}\\${agent}`);
    assert.equal(read("C:\\copied é").new_calls, 4, agent);
    assert.equal(read(windowsPath(recorded)).new_calls, 0, agent);
  }
});

test("a core that is killed comes back, and has its sessions", () => {
  berth("run", "--detach", "--", LONG_RUNNING);
  const [before, { core_pid }] = [live(), berth<Status>("status")];
  windows.ok(["taskkill", "/f", "/pid", String(core_pid)]);
  assert.notEqual(berth<Status>("status").core_pid, core_pid);
  assert.deepEqual(live(), before);
});

test("an update replaces a program in use and the core, and ends no session", async () => {
  const [before, old] = [live(), berth<Status>("status")];
  const id = before[0]?.id ?? assert.fail("no session runs");
  const waiting = berth<Session>("run", "--detach", "--", `${FOLDER}\\berth.exe`, "wait", id);
  windows.ok([laterInstaller(), "/P", "/UPDATE", "/R", "/ARGS", "rename", id, "opened again"]);
  await eventually(() => assert.equal(berth<Session[]>("ls")[0]?.name, "opened again"));
  assert.notEqual(berth<Status>("status").build, old.build);
  assert.deepEqual(live().slice(0, 1), before);
  assert.deepEqual([old.core_pid, old.supervisor_pid, waiting.pid].map(runs), [false, false, true]);
});

test("a shutdown ends every process, and a damaged database is restored", async () => {
  const [pids, totals] = [berth<Status>("status").pids, berth<{ totals: object }>("usage").totals];
  const programs = live().map(({ pid }) => pid);
  berth("gc");
  berth("shutdown");
  await eventually(() => assert.deepEqual([...pids, ...programs].filter(runs), []));
  writeFileSync(windows.file(`${STATE}\\berth.db`), "not a database ".repeat(1000));
  assert.deepEqual(berth<{ totals: object }>("usage").totals, totals);
});

test("uninstalling leaves the data, the sessions and the rest of PATH", async () => {
  setPath(`${userPath()};C:\\later`);
  const session = berth<Session>("run", "--detach", "--", LONG_RUNNING);
  const waiting = berth<Session>(
    "run",
    "--detach",
    "--",
    `${FOLDER}\\berth.exe`,
    "wait",
    session.id,
  );
  await uninstall();
  assert.equal(userPath(), `${LONG_PATH};C:\\later`);
  assert.deepEqual([session.pid, waiting.pid].map(runs), [true, true]);
  windows.ok([installer, "/S"]);
  assert.deepEqual(
    live().map(({ id }) => id),
    [session.id, waiting.id],
  );
});
