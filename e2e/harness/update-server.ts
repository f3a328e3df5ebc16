// A publisher's server on loopback, with a key of its own.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname, join } from "node:path";

import { ROOT } from "../../scripts/lib/folders.ts";
import { type Manifest, updateManifest } from "../../scripts/packaging/manifest.ts";
import type { Sandbox } from "./sandbox.ts";

const TAURI = join(ROOT, "node_modules", "@tauri-apps", "cli", "tauri.js");
const MANIFEST = "/latest.json";

export class Signer {
  private constructor(
    private readonly sandbox: Sandbox,
    private readonly keyFile: string,
  ) {}

  static async generate(sandbox: Sandbox, name: string): Promise<Signer> {
    const signer = new Signer(sandbox, join(sandbox.home, `${name}.key`));
    await signer.#run("generate", "--ci", "--write-keys", signer.keyFile);
    return signer;
  }

  get publicKey(): string {
    return readFileSync(`${this.keyFile}.pub`, "utf8");
  }

  /** Writes FILE.sig, and returns what it holds. */
  async sign(file: string, version?: string): Promise<string> {
    const naming = version ? ["--app-version", version] : [];
    await this.#run("sign", "--private-key-path", this.keyFile, ...naming, file);
    return readFileSync(`${file}.sig`, "utf8").trim();
  }

  #run(...args: string[]): Promise<string> {
    return this.sandbox.run(process.execPath, [TAURI, "signer", ...args, "--password="]);
  }
}

/** Answers a request for the package, whose length has been announced. */
type Delivery = (response: ServerResponse, bytes: Buffer) => unknown;

export interface Offer {
  /** With its signature beside it. */
  file: string;
  version: string;
  notes?: string;
  /** What the manifest has in place of the file's own version or signature. */
  claims?: { version?: string; signature?: string };
  deliver?: Delivery;
}

export class UpdateServer {
  /** The path of each request so far. */
  readonly requests: string[] = [];
  /** Without one, the server is out of order. */
  offer?: Offer;

  readonly #server = createServer(({ url = "" }, response) => {
    this.requests.push(url);
    this.#answer(url, response);
  });

  static async start(): Promise<UpdateServer> {
    const server = new UpdateServer();
    // It holds nothing that must be cleaned up, so it ends with the tests.
    await once(server.#server.unref().listen(0, "127.0.0.1"), "listening");
    return server;
  }

  /** The contents of an updates.json that names this server. */
  source({ publicKey }: Signer): string {
    return JSON.stringify({ endpoint: this.#origin + MANIFEST, key: publicKey });
  }

  get #origin(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  #answer(path: string, response: ServerResponse): void {
    const { offer } = this;
    if (offer && path === MANIFEST) {
      response.end(JSON.stringify({ ...this.#manifest(offer), notes: offer.notes }));
    } else if (offer && path === `/${basename(offer.file)}`) {
      const { file, deliver = (to, bytes) => to.end(bytes) } = offer;
      const bytes = readFileSync(file);
      deliver(response.setHeader("Content-Length", bytes.length), bytes);
    } else response.writeHead(503).end();
  }

  #manifest({ file, version, claims = {} }: Offer): Manifest {
    const manifest = updateManifest({ version, folder: dirname(file), baseUrl: this.#origin });
    for (const entry of Object.values(manifest.platforms)) {
      entry.signature = claims.signature ?? entry.signature;
    }
    return { ...manifest, version: claims.version ?? version };
  }
}
