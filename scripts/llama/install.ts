// llama.cpp and a small model, in the cache folder.
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { run } from "../lib/command.ts";
import { fail } from "../lib/failure.ts";
import { cacheFolder, ROOT } from "../lib/folders.ts";
import { hasProgram } from "../lib/system-packages.ts";

const VERSIONS = { llama: "9222", gguf: "0.17.1" };
const PREFIX = join(cacheFolder(), `llama-${VERSIONS.llama}-${VERSIONS.gguf}`);
const REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct";
const SHA256 = {
  "config.json": "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
  "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
  "model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
};

export const LLAMA_SERVER = join(PREFIX, "bin", "llama-server");
export const WEIGHTS = join(cacheFolder(), "SmolLM2-135M-Instruct-Q8_0.gguf");

export function installLlama(): void {
  if (existsSync(LLAMA_SERVER)) return;
  if (!hasProgram("micromamba")) fail("Install micromamba, to get llama.cpp from conda-forge.");
  const packages = [`llama.cpp=${VERSIONS.llama}=cpu*`, `gguf=${VERSIONS.gguf}`];
  run(["micromamba", "create", "-q", "-y", "-p", PREFIX, "-c", "conda-forge", ...packages]);
}

async function download(name: string, sha256: string, folder: string): Promise<void> {
  const hub = process.env.HF_ENDPOINT || "https://huggingface.co";
  const url = `${hub}/${REPOSITORY}/resolve/main/${name}`;
  console.log(`Downloading ${url}`);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const bytes = Buffer.from(await response.arrayBuffer());
  const found = createHash("sha256").update(bytes).digest("hex");
  if (found !== sha256) throw new Error(`${url} has changed: its SHA-256 is ${found}`);
  writeFileSync(join(folder, name), bytes);
}

export async function installWeights(): Promise<void> {
  if (existsSync(WEIGHTS)) return;
  const staging = mkdtempSync(`${WEIGHTS}-`);
  process.once("exit", () => rmSync(staging, { recursive: true, force: true }));
  for (const [name, sha256] of Object.entries(SHA256)) await download(name, sha256, staging);
  const converted = join(staging, "model.gguf");
  const converter = join(ROOT, "scripts", "llama", "to-gguf.py");
  run([join(PREFIX, "bin", "python"), "-I", converter, staging, converted]);
  renameSync(converted, WEIGHTS);
}
