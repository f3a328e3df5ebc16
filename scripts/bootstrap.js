// @ts-check
// Runs scripts/NAME.ts. This file alone is plain JavaScript, because on a fresh clone there is
// nothing yet that could run TypeScript.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

/** @param {string} path */
function modified(path) {
  return statSync(root + path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** @param {string[]} args */
function nodeOrExit(args) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

const npm = process.env.npm_execpath;
if (!npm) {
  console.error("Run this through npm, as in `npm start` or `npm test`.");
  process.exit(2);
}
if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  console.log("Installing the npm packages that package-lock.json names.");
  nodeOrExit([npm, "ci", "--include=dev"]);
}
const [script, ...args] = process.argv.slice(2);
nodeOrExit(["--import", "tsx", `scripts/${script}.ts`, ...args]);
