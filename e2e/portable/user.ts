// What the tests that run on every platform share. The main harness needs /proc and X11.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { promisify } from "node:util";

import * as v from "valibot";

import { binary } from "../harness/binaries.ts";
import { findProgram } from "../harness/sandbox.ts";
import { DEADLINE_MS, eventually } from "../harness/waiting.ts";

export const IS_WINDOWS = process.platform === "win32";
/** The end of the prompt of sh and of PowerShell. */
export const PROMPT = /[$#>] *$/m;

const INHERITED = IS_WINDOWS
  ? /^(SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|TE?MP|USER.*|(LOCAL)?APPDATA|Program.*)$/i
  : /^(DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|APPIMAGE_EXTRACT_AND_RUN)$/;
const Sessions = v.array(v.object({ id: v.string(), pid: v.number() }));

/** A line that sh and PowerShell both answer with `sumN`, which its echo does not contain. */
export const sum = (a: number, b: number) => `echo sum$((${a}+${b}))`;

/** Git and the system's own programs, so that no agent of this machine's is found. */
function windowsPath(): string {
  const system = join(process.env.SystemRoot ?? "C:\\Windows", "System32");
  const folders = [system, join(system, "WindowsPowerShell", "v1.0")];
  return [...folders, dirname(findProgram("git.exe"))].join(delimiter);
}

function unixPath(home: string): string {
  const bin = join(home, "bin");
  mkdirSync(bin);
  // An AppImage's launcher is a bash script.
  for (const name of ["git", "sh", "bash", "env", "dirname", "readlink"]) {
    symlinkSync(findProgram(name), join(bin, name));
  }
  // The system's own profile resets PATH.
  writeFileSync(join(home, ".profile"), `export PATH='${bin}'\n`);
  return bin;
}

/** A scratch home with a Berth of its own, which ends with the test. */
export class User {
  readonly home = realpathSync.native(mkdtempSync(join(tmpdir(), "berth-")));
  readonly berthHome = join(this.home, ".berth");
  readonly env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    ...(IS_WINDOWS ? { PATH: windowsPath() } : { PATH: unixPath(this.home), SHELL: "/bin/sh" }),
    HOME: this.home,
    BERTH_HOME: this.berthHome,
    NO_AT_BRIDGE: "1",
  };

  constructor(context: TestContext) {
    mkdirSync(this.berthHome, { mode: 0o700 });
    // Only this renderer puts the terminal's text where a driver can read it.
    writeFileSync(join(this.berthHome, "config.toml"), '[terminal]\nrenderer = "dom"\n');
    writeFileSync(join(this.home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
    context.after(async () => {
      await this.berth("shutdown");
      // Windows keeps a program's file until a moment after it has ended.
      await eventually(() => rmSync(this.home, { recursive: true, force: true }));
    });
  }

  async #run(program: string, args: string[], input = ""): Promise<string> {
    const options = { cwd: this.home, env: this.env, timeout: DEADLINE_MS };
    const running = promisify(execFile)(program, args, options);
    if (input) running.child.stdin?.write(input);
    running.child.stdin?.end();
    return (await running).stdout;
  }

  berth(...args: string[]): Promise<string> {
    return this.#run(binary("berth"), args);
  }

  async sessions() {
    return v.parse(Sessions, JSON.parse(await this.berth("ls", "--json")));
  }

  /** Makes a repository and a task in it, and returns the task's shell once that is ready. */
  async shellTask(name: string) {
    const repository = join(this.home, "a shop");
    await this.#run("git", ["init", "--initial-branch=main", repository]);
    await this.#run("git", ["-C", repository, "commit", "--allow-empty", "--message=Start"]);
    await this.berth("task", "new", "--repo", repository, "--name", name, "--agent", "shell");
    const session = (await this.sessions())[0] ?? assert.fail("the task has no session");
    await this.shows(session.id, PROMPT);
    return session;
  }

  async enter(session: string, line: string): Promise<void> {
    await this.#run(binary("berth"), ["send", session], `${line}\r`);
  }

  async shows(session: string, pattern: RegExp): Promise<void> {
    await eventually(async () => assert.match(await this.berth("capture", session), pattern));
  }
}
