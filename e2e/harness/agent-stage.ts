// A real agent with a project and a scripted model of its own.
import assert from "node:assert/strict";
import { mkdtempSync } from "node:fs";
import { basename, join } from "node:path";

import * as v from "valibot";

import type { Message, ModelRequest, Reply, Turn } from "../model/script.ts";
import type { ModelServer } from "../model/server.ts";
import { AgentSession } from "./agent-session.ts";
import type { Agent } from "./agent.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import type { Scene } from "./scene.ts";
import { eventually, gate } from "./waiting.ts";

export const AGENTS = [claudeCode, codex, gemini, opencode];

const LONG_ANSWER = "It goes on and on.\n\n".repeat(12);

/** It stops halfway, for ever. */
export const RAMBLING: Reply = { text: LONG_ANSWER, halfwayUntil: gate().opened };
export const CLEAR_LINE = "\x15";

/** Prompts that every stage has an answer to. */
export const SAY = {
  hello: "Say hello",
  goodbye: "Say goodbye",
  /** Appends a line to the file that `commandsRun` reads. */
  run: "Run the command",
  ramble: "Ramble on",
  cut: "Lose the connection",
  badRequest: "Make a bad request",
  rateLimit: "Go over the rate limit",
};

/** A call that needs approval, and that `commandsRun` counts. */
export function countedCommand(agent: Agent, mark = "ran"): Reply {
  return { tool: agent.shell(`echo ${mark} >> ~/${agent.name}.ran`) };
}

function usualScript(agent: Agent): Turn[] {
  return [
    { prompt: SAY.hello, replies: [{ text: "Hello there." }] },
    { prompt: SAY.goodbye, replies: [{ text: "Farewell." }] },
    { prompt: SAY.run, replies: [countedCommand(agent), { text: "That is that." }] },
    { prompt: SAY.ramble, replies: [RAMBLING] },
    { prompt: SAY.cut, replies: [{ text: LONG_ANSWER, cut: true }] },
    { prompt: SAY.badRequest, replies: [{ error: 400 }] },
    { prompt: SAY.rateLimit, replies: [{ error: 429 }] },
  ];
}

const Tokens = v.pipe(
  v.object({
    input: v.number(),
    cache_read: v.number(),
    cache_write: v.number(),
    output: v.number(),
  }),
  v.transform(({ input, cache_read, cache_write, output }) => {
    return { input, cacheRead: cache_read, cacheWrite: cache_write, output };
  }),
);
const Report = v.object({ by_model: v.record(v.string(), Tokens) });

export class Stage {
  #tasks = 0;

  private constructor(
    private readonly scene: Scene,
    private readonly agent: Agent,
    readonly repository: string,
    readonly server: ModelServer,
  ) {}

  static async set(scene: Scene, agent: Agent, script: Turn[] = [], { trusted = true } = {}) {
    const { sandbox } = scene;
    const repository = await sandbox.repository(basename(mkdtempSync(join(sandbox.home, "shop-"))));
    // Gemini CLI does not extend its trust in a repository to the worktrees.
    const folders = trusted ? [repository, sandbox.berthHome] : [];
    const server = await scene.agent(agent.install, [...script, ...usualScript(agent)], folders);
    return new Stage(scene, agent, repository, server);
  }

  /** Starts the agent in a new task. `options` are for `task new`, and `args` for the agent. */
  start(options: string[] = [], args: string[] = []) {
    return this.#newTask([...options, "--", ...this.agent.args, ...args]);
  }

  startInAgentView(options: string[] = []) {
    const { mode } = this.agent.acp;
    return this.#newTask(["--view", "agent", ...(mode ? ["--mode", mode] : []), ...options]);
  }

  async fork({ id }: AgentSession) {
    const task = await this.scene.berth.forkTask(id);
    return { task, session: this.session(task.session) };
  }

  session(id: string): AgentSession {
    return new AgentSession(this.scene.berth, this.agent, id);
  }

  /** The calls to the model in which the user has said this. */
  callsAbout(prompt: string): ModelRequest[] {
    const isPrompt = ({ role, text }: Message) => role === "user" && text.includes(prompt);
    return this.server.calls.filter(({ messages }) => messages.some(isPrompt));
  }

  commandsRun(): string[] {
    return this.scene.sandbox.lines(`${this.agent.name}.ran`);
  }

  /** How often a prompt occurs in the conversation that the model was last shown. */
  timesInConversation(prompt: string): number {
    const messages = this.server.conversations.at(-1) ?? [];
    const prompts = messages.filter(({ role }) => role === "user").map(({ text }) => text);
    return prompts.join("\n").split(prompt).length - 1;
  }

  /** Waits until the agent has had half of a reply, and the model holds back the rest. */
  async untilRambling(session: AgentSession): Promise<void> {
    await session.until(({ state }) => {
      assert.equal(this.server.held.length, 1, "the model is not in the middle of a reply");
      assert.equal(state, "working");
    });
  }

  /** Waits until Berth has counted the tokens of every call that the agent records, and no more. */
  async usageMatchesLedger(): Promise<void> {
    const ledger = this.server.ledger.byModel(this.agent.records);
    assert.notDeepEqual(ledger, {});
    assert.deepEqual(this.server.refusals, []);
    await eventually(async () => {
      const args = ["usage", "--agent", this.agent.name, "--json"];
      const { by_model } = await this.scene.berth.json(Report, ...args);
      assert.deepEqual(by_model, ledger);
    });
  }

  async #newTask(options: string[]) {
    this.#tasks += 1;
    const name = `${this.agent.name}-${this.#tasks}`;
    const all = ["--agent", this.agent.name, ...options];
    const task = await this.scene.berth.newTask(this.repository, name, all);
    return { name, task, session: this.session(task.session) };
  }
}

/** Returns a function that counts the notifications so far about a session. */
export function recordNotifications({ sandbox }: Scene, { whenDone = true } = {}) {
  const program = sandbox.script("notified", `echo "$1" >> '${sandbox.home}/notifications'`);
  const command = JSON.stringify([program, "{session}"]);
  sandbox.configure(`[notifications]\nwhen_done = ${whenDone}\ncommand = ${command}\n`);
  return ({ id }: AgentSession) =>
    sandbox.lines("notifications").filter((line) => line === id).length;
}
