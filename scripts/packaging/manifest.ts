// The update manifest, latest.json, and the signatures that it carries.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { run, type Variables } from "../lib/command.ts";
import { TAURI } from "./bundle.ts";

export interface Release {
  version: string;
  /** Holds the packages, each with its signature in NAME.sig. */
  folder: string;
  /** Where the folder's files are served. */
  baseUrl: string;
}

export interface Manifest {
  version: string;
  platforms: Record<string, { url: string; signature: string }>;
}

/** By the end of a package's name: the system and installer, as Tauri's updater calls them. */
const INSTALLERS = [
  [".deb", "linux", "deb"],
  [".rpm", "linux", "rpm"],
  [".AppImage", "linux", "appimage"],
  ["-setup.exe", "windows", "nsis"],
  [".app.tar.gz", "darwin", "app"],
] as const;

const PROCESSORS = {
  x86_64: /[._-](x86_64|amd64|x64|universal)[.-]/,
  aarch64: /[._-](aarch64|arm64|universal)[.-]/,
};

/** There is no bare `linux-x86_64`, with which one kind of install would be offered another. */
export function updateTargets(name: string): string[] {
  const [, system, installer] = INSTALLERS.find(([ending]) => name.endsWith(ending)) ?? [];
  if (!system) return [];
  const processors = Object.entries(PROCESSORS).filter(([, pattern]) => pattern.test(name));
  if (processors.length === 0) throw new Error(`${name} must name its processor, as in amd64.`);
  return processors.map(([processor]) => `${system}-${processor}-${installer}`);
}

/** Writes FILE.sig, with the key in TAURI_SIGNING_PRIVATE_KEY. */
export function signPackage(file: string, version: string, env: Variables = {}): void {
  run([process.execPath, TAURI, "signer", "sign", "--app-version", version, file], {
    // Without the variable, the signer would ask for a password.
    TAURI_SIGNING_PRIVATE_KEY_PASSWORD: process.env.TAURI_SIGNING_PRIVATE_KEY_PASSWORD ?? "",
    ...env,
  });
}

/** Keys and signatures are minisign's files, in base64. */
function linesOf(encoded: string): string[] {
  return Buffer.from(encoded, "base64").toString().split("\n");
}

/** The id of a public key, or of the key that made a signature. */
export function keyId(encoded: string): string {
  return Buffer.from(linesOf(encoded)[1] ?? "", "base64").toString("hex", 2, 10);
}

function signatureOf(file: string, version: string): string {
  const signature = readFileSync(`${file}.sig`, "utf8").trim();
  const trustedComment = linesOf(signature)[2] ?? "";
  if (!trustedComment.split("\t").includes(`version:${version}`)) {
    throw new Error(`${file}.sig does not name ${version}, so Berth would refuse it. Sign again.`);
  }
  return signature;
}

export function updateManifest({ version, folder, baseUrl }: Release): Manifest {
  const platforms: Manifest["platforms"] = {};
  const signed = readdirSync(folder).filter((name) => existsSync(join(folder, `${name}.sig`)));
  for (const name of signed.toSorted()) {
    const url = `${baseUrl.replace(/\/$/, "")}/${encodeURIComponent(name)}`;
    for (const target of updateTargets(name)) {
      if (platforms[target]) throw new Error(`${folder} has two packages for ${target}. Keep one.`);
      platforms[target] = { url, signature: signatureOf(join(folder, name), version) };
    }
  }
  return { version, platforms };
}
