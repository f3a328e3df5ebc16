import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT } from "../../scripts/lib/folders.ts";
import type { Turn } from "../model/script.ts";
import { ModelServer } from "../model/server.ts";
import { App, WINDOW_LOG } from "./app.ts";
import { installClaudeCode } from "./claude-code.ts";
import { Cli, type NewTask } from "./cli.ts";
import { capture } from "./desktop.ts";
import { Sandbox } from "./sandbox.ts";

/** The longest test takes two minutes on a busy machine. Each wait has its own deadline. */
const TEST_TIMEOUT_MS = 480_000;

export type InstallAgent = (sandbox: Sandbox, server: ModelServer, trusted: string[]) => void;

/** What one test has to itself. */
export class Scene {
  readonly berth: Cli;
  readonly #servers: ModelServer[] = [];

  constructor(readonly sandbox = new Sandbox()) {
    this.berth = new Cli(sandbox);
  }

  launch(): Promise<App> {
    return App.launch(this.sandbox);
  }

  /** Installs an agent whose model plays `script`, and which trusts these folders. */
  async agent(install: InstallAgent, script: Turn[], trusted: string[]): Promise<ModelServer> {
    const server = await ModelServer.start(script);
    this.#servers.push(server);
    install(this.sandbox, server, trusted);
    return server;
  }

  claudeCode(script: Turn[], trusted: string[]): Promise<ModelServer> {
    return this.agent(installClaudeCode, script, trusted);
  }

  /** Makes the project "shop" with a shell task of each name, and opens the window on the first. */
  async launchWithTasks(...names: [string, ...string[]]): Promise<{ app: App; tasks: NewTask[] }> {
    const repository = await this.sandbox.repository("shop");
    const tasks: NewTask[] = [];
    for (const name of names) tasks.push(await this.berth.newTask(repository, name));
    const app = await this.launch();
    await app.page.click(names[0]);
    await app.page.shows("terminal", /^\$$/);
    return { app, tasks };
  }

  async saveEvidence(folder: string): Promise<void> {
    mkdirSync(folder, { recursive: true });
    await capture("root", join(folder, "screen.png"));
    const log = join(this.sandbox.home, WINDOW_LOG);
    const logs = join(this.sandbox.berthHome, "logs");
    if (existsSync(log)) cpSync(log, join(folder, WINDOW_LOG));
    if (existsSync(logs)) cpSync(logs, folder, { recursive: true });
    const sessions = join(this.sandbox.berthHome, "sessions");
    for (const id of existsSync(sessions) ? readdirSync(sessions) : []) {
      const journal = join(sessions, id, "journal.jsonl");
      if (existsSync(journal)) cpSync(journal, join(folder, `journal-${id}.jsonl`));
    }
  }

  async dispose(): Promise<void> {
    await Promise.all([this.sandbox.dispose(), ...this.#servers.map((server) => server.close())]);
  }
}

/** A test with a scene of its own. A failure leaves a screenshot and the logs in e2e/artifacts. */
export function sceneTest(title: string, body: (scene: Scene) => Promise<void>): void {
  test(title, { timeout: TEST_TIMEOUT_MS }, async (context) => {
    const evidence = join(ROOT, "e2e", "artifacts", title.replaceAll(/\W+/g, "-"));
    rmSync(evidence, { recursive: true, force: true });
    const scene = new Scene();
    let passed = false;
    // A hook runs after a timeout too, which `finally` would not.
    context.after(async () => {
      try {
        if (!passed) await scene.saveEvidence(evidence);
      } finally {
        await scene.dispose();
      }
    });
    await body(scene);
    passed = true;
  });
}
