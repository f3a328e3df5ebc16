import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";

import { kill, processesWithHome, sendKill } from "./processes.ts";
import { DEADLINE_MS, eventually } from "./waiting.ts";

const FROM_THE_DESKTOP = ["DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"];
/** The system's programs that a sandbox has. No other, so no agent of this machine's is found. */
const PROGRAMS =
  "bash sh env git cat cp head id ls mkdir rm seq sleep stty tail tee touch tty uname";

export function findProgram(name: string): string {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  return candidates.find(existsSync) ?? assert.fail(`${name} is not on PATH`);
}

const undisposed = new Set<Sandbox>();

// Berth's processes detach, so an interrupted run would otherwise leave them behind.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(1));
process.once("exit", () => {
  for (const sandbox of undisposed) {
    sandbox.processes().forEach(sendKill);
    rmSync(sandbox.home, { recursive: true, force: true, maxRetries: 3 });
  }
});

/** A user of their own: a scratch HOME, BERTH_HOME and PATH, and none of this one's variables. */
export class Sandbox {
  readonly home: string;
  readonly berthHome: string;
  readonly bin: string;
  /** What the next process gets; a test may add to it. */
  readonly env: Record<string, string>;

  constructor(home = mkdtempSync(join(tmpdir(), "berth-"))) {
    undisposed.add(this);
    this.home = home;
    this.berthHome = join(home, ".berth");
    this.bin = join(home, ".local", "bin");
    this.env = {
      HOME: home,
      BERTH_HOME: this.berthHome,
      PATH: this.bin,
      SHELL: findProgram("bash"),
      LANG: "C.UTF-8",
      GIT_CONFIG_NOSYSTEM: "1",
      // The private desktop has no accessibility bus or settings service to start.
      NO_AT_BRIDGE: "1",
      GSETTINGS_BACKEND: "memory",
    };
    for (const name of FROM_THE_DESKTOP) this.env[name] = process.env[name] ?? "";
    mkdirSync(this.bin, { recursive: true });
    for (const name of PROGRAMS.split(" ")) this.link(name, findProgram(name));
    // The system's own profile resets PATH.
    this.write(".bash_profile", `export PATH='${this.bin}'\n. ~/.bashrc\n`);
    this.write(".bashrc", "PS1='$ '\n");
    this.write(".gitconfig", "[user]\nname = Sam Lee\nemail = sam@example.com\n");
  }

  /** As on a server: the next process has no display and no session bus. */
  dropDesktop(): void {
    for (const name of FROM_THE_DESKTOP) delete this.env[name];
  }

  /** Writes a file under HOME, and returns its path. */
  write(name: string, contents: string, mode = 0o644): string {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // Never write through a link to one of the system's programs.
    rmSync(path, { force: true });
    writeFileSync(path, contents, { mode });
    return path;
  }

  read(name: string): string {
    return readFileSync(join(this.home, name), "utf8");
  }

  /** The lines that programs have appended to a file under HOME, if any has. */
  lines(name: string): string[] {
    return existsSync(join(this.home, name)) ? this.read(name).split("\n").slice(0, -1) : [];
  }

  /** Changes the top-level keys of a JSON file under HOME. */
  amend(name: string, keys: object): void {
    this.write(name, JSON.stringify({ ...JSON.parse(this.read(name)), ...keys }));
  }

  link(name: string, program: string): void {
    rmSync(join(this.bin, name), { force: true });
    symlinkSync(program, join(this.bin, name));
  }

  /** Puts a shell script on PATH. */
  script(name: string, body: string): string {
    return this.write(join(".local", "bin", name), `#!/bin/sh\n${body}\n`, 0o755);
  }

  /** Puts a Node program on PATH, without putting Node there. */
  nodeProgram(name: string, file: string): void {
    this.script(name, `exec '${process.execPath}' '${file}' "$@"`);
  }

  configure(toml: string): void {
    this.write(join(".berth", "config.toml"), toml);
  }

  async run(program: string, args: string[], cwd = this.home, input = ""): Promise<string> {
    const running = promisify(execFile)(program, args, {
      cwd,
      env: this.env,
      timeout: DEADLINE_MS,
    });
    if (input) running.child.stdin?.write(input);
    running.child.stdin?.end();
    return (await running).stdout;
  }

  async git(repository: string, ...args: string[]): Promise<string> {
    return (await this.run(findProgram("git"), args, repository)).trim();
  }

  /** Makes a repository with one commit on `main`, and returns its path. */
  async repository(name: string, files: Record<string, string> = { "README.md": `# ${name}\n` }) {
    for (const [file, contents] of Object.entries(files)) this.write(join(name, file), contents);
    const path = join(this.home, name);
    await this.git(path, "init", "--quiet", "--initial-branch=main");
    await this.git(path, "add", "--all");
    await this.git(path, "commit", "--quiet", "--message=Start");
    return path;
  }

  processes(): number[] {
    return processesWithHome(this.home);
  }

  async dispose(): Promise<void> {
    // A supervisor may start another core before its own turn comes.
    await eventually(async () => {
      await kill(...this.processes());
      assert.deepEqual(this.processes(), []);
    });
    rmSync(this.home, { recursive: true, force: true });
    undisposed.delete(this);
  }
}
