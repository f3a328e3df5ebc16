// One Berth on a disk of its own, with two projects, a user, agents, the window and another machine.
import assert from "node:assert/strict";
import { cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import type { Task } from "../../ui/src/api/generated.ts";
import { Api } from "../harness/api.ts";
import { App } from "../harness/app.ts";
import { Sandbox } from "../harness/sandbox.ts";
import { Scene } from "../harness/scene.ts";
import { eventually } from "../harness/waiting.ts";
import { Builder } from "./builder.ts";
import { Disk } from "./disk.ts";
import { Figures } from "./figures.ts";
import { Ledger } from "./ledger.ts";
import { Outpost } from "./outpost.ts";
import { Talker } from "./talker.ts";
import { User } from "./user.ts";

/** Turns and scrollback expire at once, so that collecting has work to do. Removed worktrees stay. */
const SETTINGS = `
notifications.desktop = false
limits = { free_memory_mb = 0, free_disk_mb = 0 }
upkeep = { turn_days = 0, turns_kept = 5, scrollback_days = 0, scrollbacks_kept = 20 }
`;
const PROJECTS = ["shop", "blog"];

/** What one machine's core says, and what its agents do. */
export interface Witnesses {
  api: Api;
  ledger: Ledger;
}

export class Stage extends Scene {
  readonly api = new Api(this.sandbox);
  readonly figures = new Figures();
  readonly repositories = PROJECTS.map((name) => join(this.sandbox.home, name));
  readonly database = join(this.sandbox.berthHome, "berth.db");
  readonly ledger: Ledger;
  readonly user: User;
  readonly talker = new Talker(this);
  readonly builder = new Builder(this);
  /** When the host of each session was killed, since the last check. */
  readonly lostHosts = new Map<string, number>();
  #app?: App;
  #outpost?: Outpost;

  private constructor(
    readonly disk: Disk,
    ledgerFolder: string,
  ) {
    super(new Sandbox(join(disk.folder, "home")));
    this.ledger = new Ledger(this.sandbox, ledgerFolder);
    this.user = new User(this.api, this.ledger, this.repositories);
  }

  static mount(): Stage {
    const folder = mkdtempSync(join(tmpdir(), "berth-faults-"));
    const disk = new Disk(join(folder, "disk"));
    process.once("exit", () => {
      disk.unmount();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    });
    mkdirSync(join(folder, "ledger"));
    return new Stage(disk, join(folder, "ledger"));
  }

  get app(): App {
    return this.#app ?? assert.fail("the window is not open");
  }

  get outpost(): Outpost {
    return this.#outpost ?? assert.fail("there is no other machine yet");
  }

  async prepare(): Promise<void> {
    this.sandbox.configure(SETTINGS);
    await this.builder.install();
    for (const name of PROJECTS) await this.sandbox.repository(name);
    await this.startCore();
    this.#outpost = await Outpost.start(this);
  }

  async openWindow(): Promise<void> {
    this.#app = await App.launch(this.sandbox);
  }

  /** As any command does, unless the supervisor or the window has done it. */
  async startCore(): Promise<void> {
    await this.berth.status();
    await eventually(() => this.api.call("core.status", {}));
  }

  repositoryOf({ project }: Task): string {
    const index = this.user.anchors.findIndex((anchor) => anchor.project === project);
    return this.repositories[index] ?? assert.fail(`the project ${project} is not the user's`);
  }

  /** With the database, its backups and the ledger. */
  override async saveEvidence(folder: string): Promise<void> {
    await super.saveEvidence(folder);
    const filter = (path: string) => lstatSync(path).isFile() || lstatSync(path).isDirectory();
    const names = ["berth.db", "berth.db-wal", "backups"];
    for (const name of names.filter((name) => existsSync(join(this.sandbox.berthHome, name)))) {
      cpSync(join(this.sandbox.berthHome, name), join(folder, name), { recursive: true });
    }
    cpSync(this.ledger.folder, join(folder, "ledger"), { recursive: true, filter });
    await this.#outpost?.remote.saveEvidence(join(folder, "remote"));
  }

  override async dispose(): Promise<void> {
    await this.api.close();
    await super.dispose();
    await this.#outpost?.dispose();
    this.ledger.close();
  }
}
