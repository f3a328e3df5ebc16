import { readFileSync } from "node:fs";
import { join } from "node:path";

import { outputOf, succeeds } from "./command.ts";
import { fail } from "./failure.ts";
import { ROOT } from "./folders.ts";
import { hasProgram } from "./system-packages.ts";

/** As in `1.95.0`. */
export function rustVersion(): string {
  const version = outputOf(["rustc", "--version"])?.match(/\d+\.\d+\.\d+/)?.[0];
  return version ?? fail("Rust is not installed. Get it from https://rustup.rs and try again.");
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}

export function requireRust(): void {
  const manifest = readFileSync(join(ROOT, "Cargo.toml"), "utf8");
  const needed = manifest.match(/^rust-version = "(.+)"/m)?.[1] ?? "1";
  const found = rustVersion();
  if (isOlder(found, needed)) {
    fail(`Berth needs Rust ${needed} or newer, and this is ${found}. Run \`rustup update\`.`);
  }
  requireLinker();
}

/** On Linux the linker is one of the system packages. */
function requireLinker(): void {
  if (process.platform === "darwin" && outputOf(["xcode-select", "--print-path"]) === null) {
    fail("Apple's command line tools are missing. Run `xcode-select --install` and try again.");
  }
  if (process.platform === "win32" && !hasVisualCpp()) {
    fail('Install the Visual Studio Build Tools with "Desktop development with C++".');
  }
}

function hasVisualCpp(): boolean {
  const programs = process.env["ProgramFiles(x86)"] ?? "C:\\Program Files (x86)";
  const vswhere = join(programs, "Microsoft Visual Studio", "Installer", "vswhere.exe");
  const tools = "Microsoft.VisualStudio.Component.VC.Tools.*";
  const query = ["-products", "*", "-requires", tools, "-requiresAny", "-property", "instanceId"];
  return hasProgram("cl") || hasProgram("gcc") || Boolean(outputOf([vswhere, ...query]));
}

export function requireComponent(component: "clippy" | "rustfmt"): void {
  const subcommand = component === "rustfmt" ? "fmt" : component;
  if (outputOf(["cargo", subcommand, "--version"]) !== null) return;
  if (!succeeds(["rustup", "component", "add", component])) {
    fail(`Install Rust's ${component} and try again.`);
  }
}
