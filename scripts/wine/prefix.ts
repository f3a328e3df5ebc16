// A Windows of its own under Wine, which ends with this process, and all its programs with it.
import { spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { outputOf, run, type Variables } from "../lib/command.ts";
import { ROOT } from "../lib/folders.ts";

/** Against hangs only. */
const DEADLINE_MS = 300_000;

// So that the prefix is removed then too.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(1));

export interface Finished {
  /** Null at the deadline. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export class Prefix {
  private readonly folder = mkdtempSync(join(tmpdir(), "berth-wine-"));
  private readonly env: Variables = {
    PATH: process.env.PATH ?? "",
    HOME: this.folder,
    USER: "me",
    LC_ALL: "C.UTF-8",
    WINEPREFIX: join(this.folder, "prefix"),
    WINEDEBUG: "-all",
    // No offers to download .NET and a browser, and no entries in the desktop's menu.
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  };
  private runs = 0;

  constructor() {
    process.once("exit", () => this.remove());
    this.ok(["wineboot", "--init"]);
    // Windows open without a display, and Wine's services do not start again for each command.
    this.ok(["reg", "add", "HKCU\\Software\\Wine\\Drivers", "/v", "Graphics", "/d", "null"]);
    this.ok(["winecfg", "-v", "win10"]);
    outputOf(["wineserver", "--wait"], this.env);
    spawnSync("wineserver", ["--persistent"], { env: this.env, stdio: "ignore" });
    const library = this.file("C:\\windows\\system32\\bcryptprimitives.dll");
    const source = join(ROOT, "scripts", "wine", "process-prng.c");
    if (!existsSync(library)) run(["x86_64-w64-mingw32-gcc", "-shared", "-o", library, source]);
  }

  /** Where a path on drive C is on this system. */
  file(path: string): string {
    return join(this.folder, "prefix", "drive_c", ...path.split("\\").slice(1));
  }

  /** Output goes to files: Wine's own services would hold a pipe open. */
  run(argv: string[], cwd = this.folder): Finished {
    const [out, errors] = [this.newOutput(), this.newOutput()];
    const { status } = spawnSync("wine", argv, {
      cwd,
      env: this.env,
      stdio: ["ignore", out.descriptor, errors.descriptor],
      timeout: DEADLINE_MS,
    });
    return { status, stdout: out.read(), stderr: errors.read() };
  }

  ok(argv: string[]): string {
    const { status, stdout, stderr } = this.run(argv);
    if (status !== 0)
      throw new Error(`${argv.join(" ")} ended with ${status}:\n${stdout}${stderr}`);
    return stdout;
  }

  private newOutput() {
    const path = join(this.folder, `output-${this.runs++}`);
    const descriptor = openSync(path, "w");
    const read = () => {
      closeSync(descriptor);
      return readFileSync(path, "utf8").replaceAll("\r\n", "\n");
    };
    return { descriptor, read };
  }

  private remove(): void {
    for (const step of ["--kill", "--wait"]) outputOf(["wineserver", step], this.env);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** How Wine's programs name a file of this system. */
export function windowsPath(path: string): string {
  return `Z:${path.replaceAll("/", "\\")}`;
}
