// Another machine: a second sandbox, which the first reaches with the real ssh.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";

import * as v from "valibot";

import { ROOT } from "../../scripts/lib/folders.ts";
import type { Machine } from "../../ui/src/api/generated.ts";
import { binary } from "./binaries.ts";
import { Cli } from "./cli.ts";
import { findProgram, type Sandbox } from "./sandbox.ts";
import { Scene, sceneTest } from "./scene.ts";
import { Network } from "./ssh-proxy.ts";
import { makeKey, SshServer } from "./ssh-server.ts";
import { eventually, withinDeadline } from "./waiting.ts";

/** What any server has, beyond a sandbox's own. */
const PROGRAMS = "chmod getconf mktemp mv rmdir sha256sum tr wc";

export const MachineJson = v.custom<Machine>((value) =>
  v.is(v.object({ name: v.string(), state: v.string() }), value),
);

export interface RemoteOptions {
  /** Its `Host` in ~/.ssh/config: "box" unless given. */
  name?: string;
  /** Whether Berth is on its PATH, as it is unless this is false. */
  hasBerth?: boolean;
  /** What known_hosts has for it: the right key unless given. */
  hostKey?: "known" | "unknown" | "changed";
  /** Of the user's key. */
  passphrase?: string;
  refusesKey?: boolean;
  banner?: string;
}

/** OpenSSH looks for its settings in the home that /etc/passwd names, so it has to be told. */
function installSsh(local: Sandbox): void {
  mkdirSync(join(local.home, ".ssh"), { recursive: true, mode: 0o700 });
  local.script("ssh", `exec '${findProgram("ssh")}' -F '${local.home}/.ssh/config' "$@"`);
}

export class Remote {
  /** The user there. */
  readonly sandbox: Sandbox;
  /** `berth --on NAME`, run by the local user. */
  readonly berth: Cli;
  readonly knownHosts: string;
  #publicKey = "";

  private constructor(
    readonly name: string,
    private readonly local: Sandbox,
    /** For what is done there and not through the link: its `berth`, its agents and their models. */
    readonly there: Scene,
    readonly server: SshServer,
    readonly network: Network,
  ) {
    this.sandbox = there.sandbox;
    this.knownHosts = join(local.home, ".ssh", "known_hosts");
    const onIt = `exec '${binary("berth")}' --on ${name} "$@"`;
    this.berth = new Cli(local, local.script(`berth-on-${name}`, onIt));
  }

  /** After this, `ssh NAME` works for the local user. Berth has not been told of it: see `add`. */
  static async start(local: Sandbox, options: RemoteOptions = {}): Promise<Remote> {
    const { name = "box", hasBerth = true } = options;
    const there = new Scene();
    there.sandbox.dropDesktop();
    for (const program of PROGRAMS.split(" ")) there.sandbox.link(program, findProgram(program));
    if (hasBerth) there.sandbox.link("berth", binary("berth"));
    const server = await SshServer.start(there.sandbox, join(local.home, ".sshd", name));
    const remote = new Remote(name, local, there, server, await Network.to(server.port));
    installSsh(local);
    remote.#introduce(options);
    return remote;
  }

  /** Adds it to the local user's Berth, and returns once it is connected. */
  async add(...options: string[]): Promise<Machine> {
    const args = ["machine", "add", this.name, "--json", ...options];
    const machine = await new Cli(this.local).json(MachineJson, ...args);
    assert.equal(machine.state, "connected");
    return machine;
  }

  /** As `berth machine ls` has it. */
  async machine(): Promise<Machine> {
    const all = await new Cli(this.local).json(v.array(MachineJson), "machine", "ls", "--json");
    return all.find(({ name }) => name === this.name) ?? assert.fail(`${this.name} is not listed`);
  }

  until<S extends Machine["state"]>(state: S): Promise<Extract<Machine, { state: S }>> {
    return eventually(async () => {
      const machine = await this.machine();
      assert.equal(machine.state, state, JSON.stringify(machine));
      return machine as Extract<Machine, { state: S }>;
    });
  }

  /** Restores the network, and connects without waiting out the back-off. */
  async reconnect(): Promise<void> {
    this.network.restore();
    await eventually(() => new Cli(this.local).run("machine", "connect", this.name));
  }

  /** Acts once the core there has saved `text`, which it does before it replies. */
  beforeReplyOnceSaved(text: string, act: () => void): Promise<void> {
    const database = join(this.sandbox.berthHome, "berth.db");
    const has = (file: string) => existsSync(file) && readFileSync(file).includes(text);
    const done = this.network.beforeReply(act, () => [`${database}-wal`, database].some(has));
    return withinDeadline(`The call with "${text}"`, done);
  }

  cutOnceSaved(text: string): Promise<void> {
    return this.beforeReplyOnceSaved(text, () => this.network.cut());
  }

  linkPid(): number {
    const file = join(this.local.berthHome, "machines", this.name, "link.json");
    return v.parse(v.object({ pid: v.number() }), JSON.parse(readFileSync(file, "utf8"))).pid;
  }

  /** Undoes `refusesKey`. */
  acceptKey(): void {
    this.server.authorize(this.#publicKey);
  }

  async saveEvidence(folder: string): Promise<void> {
    await this.there.saveEvidence(folder);
    if (existsSync(this.server.log)) cpSync(this.server.log, join(folder, "sshd.log"));
  }

  async dispose(): Promise<void> {
    await this.network.close();
    await this.server.close();
    await this.there.dispose();
  }

  #introduce({ hostKey = "known", passphrase, refusesKey, banner = "" }: RemoteOptions): void {
    const key = join(this.local.home, ".ssh", `id_${this.name}`);
    this.#publicKey = makeKey(key, passphrase);
    if (!refusesKey) this.acceptKey();
    const known = hostKey === "unknown" ? "" : `${this.name} ${this.server.hostKey}\n`;
    appendFileSync(this.knownHosts, known);
    if (hostKey === "changed") this.server.changeHostKey();
    this.server.showBanner(banner);
    appendFileSync(join(this.local.home, ".ssh", "config"), this.#hostEntry(key));
  }

  #hostEntry(key: string): string {
    return `Host ${this.name}
  HostName 127.0.0.1
  Port ${this.network.port}
  User ${this.server.user}
  HostKeyAlias ${this.name}
  UserKnownHostsFile ${this.knownHosts}
  GlobalKnownHostsFile /dev/null
  IdentityFile ${key}
  IdentitiesOnly yes
  IdentityAgent none
`;
  }
}

/** A `sceneTest` with another machine, whose logs a failure leaves in a folder of its name. */
export function remoteTest(
  title: string,
  options: RemoteOptions,
  body: (scene: Scene, remote: Remote) => Promise<void>,
): void {
  sceneTest(title, async (scene) => {
    const remote = await Remote.start(scene.sandbox, options);
    after(() => remote.dispose());
    try {
      await body(scene, remote);
    } catch (error) {
      const evidence = join(ROOT, "e2e", "artifacts", title.replaceAll(/\W+/g, "-"));
      await remote.saveEvidence(join(evidence, remote.name));
      throw error;
    }
  });
}
