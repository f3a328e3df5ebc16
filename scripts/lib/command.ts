import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { delimiter } from "node:path";

import { fail } from "./failure.ts";
import { ROOT } from "./folders.ts";

export type Variables = Record<string, string>;

const ADDED_BY_NPM = /node_modules[\\/](\.bin|.*node-gyp-bin)$/;

/**
 * The environment as it was before npm added to it. Otherwise Berth would find the tests' pinned
 * `claude` ahead of the user's, and its sessions would inherit this project's npm settings.
 */
export function userEnvironment(extra: Variables = {}): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = {};
  for (const [name, value] of Object.entries(process.env)) {
    if (/^npm_(package_|lifecycle_|command$|config_local_prefix$)/.test(name)) continue;
    if (name.toUpperCase() !== "PATH") env[name] = value;
  }
  const folders = (process.env.PATH ?? "").split(delimiter);
  const PATH = folders.filter((folder) => !ADDED_BY_NPM.test(folder)).join(delimiter);
  return { ...env, PATH, ...extra };
}

function execute(argv: string[], env: Variables, stdio: SpawnSyncOptions["stdio"]) {
  const [program = "", ...args] = argv;
  return spawnSync(program, args, {
    cwd: ROOT,
    env: userEnvironment(env),
    stdio,
    encoding: "utf8",
  });
}

/** Runs a command in this terminal. */
export function succeeds(argv: string[], env: Variables = {}): boolean {
  const { status, error } = execute(argv, env, "inherit");
  if (error) console.error(`Cannot run ${argv[0]}: ${error.message}`);
  return status === 0;
}

/** Runs a command in this terminal, and ends the script if it fails. */
export function run(argv: string[], env: Variables = {}): void {
  if (!succeeds(argv, env)) fail(`Failed: ${argv.join(" ")}`);
}

/** What a command prints, or null if it is missing or fails. */
export function outputOf(argv: string[], env: Variables = {}): string | null {
  const { status, stdout } = execute(argv, env, "pipe");
  return status === 0 ? stdout.trim() : null;
}

/** The npm that started this script. On Windows `npm` is a batch file, which needs a shell. */
export function npm(...args: string[]): string[] {
  const cli = process.env.npm_execpath;
  return cli ? [process.execPath, cli, ...args] : ["npm", ...args];
}
