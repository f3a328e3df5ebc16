// OpenSSH's server on loopback, whose one account is a sandbox. It reads none of the system's
// settings or keys, and needs no service.
import assert from "node:assert/strict";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo, type Socket } from "node:net";
import { join } from "node:path";

import { kill, withDescendants } from "./processes.ts";
import { findProgram, type Sandbox } from "./sandbox.ts";

/** It insists on being started by an absolute path, and is not on an ordinary user's PATH. */
const SSHD = "/usr/sbin/sshd";

/** Makes a throwaway key at `file`, and returns its public half. */
export function makeKey(file: string, passphrase = ""): string {
  for (const old of [file, `${file}.pub`]) rmSync(old, { force: true });
  const args = ["-q", "-t", "ed25519", "-C", "", "-N", passphrase, "-f", file];
  execFileSync(findProgram("ssh-keygen"), args, { env: {} });
  return readFileSync(`${file}.pub`, "utf8").trim();
}

/** Root of a user namespace cannot drop privileges as sshd would, so it becomes itself again. */
function asRealUser(): string[] {
  const outside = (map: string) => /^\s*0\s+(\d+)\s+1$/m.exec(readFileSync(map, "utf8"))?.[1];
  const [user, group] = [outside("/proc/self/uid_map"), outside("/proc/self/gid_map")];
  return user ? [findProgram("unshare"), `--map-user=${user}`, `--map-group=${group}`] : [];
}

function command(...words: string[]): [string, string[]] {
  const [program = "", ...args] = [...asRealUser(), ...words];
  return [program, args];
}

export class SshServer {
  /** The name to log in by. Only its uid is used: the home and the variables are the sandbox's. */
  readonly user = execFileSync(...command(findProgram("id"), "-un"), { encoding: "utf8" }).trim();
  readonly log: string;
  hostKey = "";
  readonly #listener = createServer({ pauseOnConnect: true });
  readonly #running = new Set<ChildProcess>();

  private constructor(
    private readonly account: Sandbox,
    private readonly folder: string,
  ) {
    this.log = join(folder, "sshd.log");
    this.#listener.on("connection", (socket) => this.#serve(socket));
  }

  /** Its own files go in `folder`, so that the account's home has only what Berth puts there. */
  static async start(account: Sandbox, folder: string): Promise<SshServer> {
    assert.ok(existsSync(SSHD), `${SSHD} is missing. Debian has it in openssh-server.`);
    mkdirSync(folder, { recursive: true });
    const server = new SshServer(account, folder);
    // As root it confines itself to this empty folder, which its service would have made.
    if (server.user === "root") mkdirSync("/run/sshd", { recursive: true, mode: 0o755 });
    server.changeHostKey();
    server.authorize("");
    server.showBanner("");
    await once(server.#listener.listen(0, "127.0.0.1"), "listening");
    return server;
  }

  get port(): number {
    return (this.#listener.address() as AddressInfo).port;
  }

  /** How many times a user has been let in. */
  get logins(): number {
    const log = existsSync(this.log) ? readFileSync(this.log, "utf8") : "";
    return log.match(/^Accepted publickey/gm)?.length ?? 0;
  }

  changeHostKey(): void {
    this.hostKey = makeKey(join(this.folder, "host_key"));
  }

  /** From now on this key is let in, and no other. */
  authorize(publicKey: string): void {
    writeFileSync(join(this.folder, "authorized_keys"), `${publicKey}\n`);
  }

  showBanner(text: string): void {
    writeFileSync(join(this.folder, "banner"), text);
  }

  processes(): number[] {
    return [...this.#running].flatMap(({ pid }) => (pid ? withDescendants(pid) : []));
  }

  async close(): Promise<void> {
    this.#listener.close();
    await kill(...this.processes());
  }

  /** One sshd for each connection, as under inetd, so there is no port to race for. */
  #serve(socket: Socket): void {
    const config = join(this.folder, "sshd_config");
    // It reads its settings twice, so they must not change under one that is starting.
    const settings = this.#settings();
    const isCurrent = existsSync(config) && readFileSync(config, "utf8") === settings;
    if (!isCurrent) writeFileSync(config, settings);
    const sshd = spawn(...command(SSHD, "-i", "-f", config, "-E", this.log), {
      env: {},
      stdio: [socket, socket, "ignore"],
    });
    socket.destroy();
    this.#running.add(sshd);
    sshd.once("exit", () => this.#running.delete(sshd));
  }

  #settings(): string {
    const variables = Object.entries(this.account.env).map((pair) => pair.join("="));
    // sshd starts in the home that /etc/passwd names, whatever HOME is.
    const login = `cd && exec sh -c "\${SSH_ORIGINAL_COMMAND:-exec bash -l}"`;
    return `HostKey ${this.folder}/host_key
AuthorizedKeysFile ${this.folder}/authorized_keys
Banner ${this.folder}/banner
AuthenticationMethods publickey
StrictModes no
UsePAM no
PermitUserRC no
PrintMotd no
PrintLastLog no
AcceptEnv *
DisableForwarding yes
SetEnv ${variables.map((variable) => JSON.stringify(variable)).join(" ")}
ForceCommand ${login}
`;
  }
}
