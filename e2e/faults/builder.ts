// Berth's own agent, which runs a command during every fault.
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";

import type { Random } from "../../conformance/programs.ts";
import type { Session } from "../../ui/src/api/generated.ts";
import { BUILTIN, BuiltinModel, countsOf, type PlannedTurn } from "../harness/builtin-model.ts";
import { AgentView } from "../harness/conversation.ts";
import { commandLine, kill, untilGone, withDescendants } from "../harness/processes.ts";
import { eventually } from "../harness/waiting.ts";
import { NO_USAGE, total, type Entry } from "../model/ledger.ts";
import type { Stage } from "./stage.ts";

export const VICTIMS = ["host", "bridge", "agent"] as const;

const NAME = "builder";
const NOTES = `ledger/${NAME}`;
const COMMANDS = { bridge: "acp", agent: "agent" };
/** For each of its two replies, and for the command between them. */
const LONGEST_PART_MS = 300;

interface Taken extends PlannedTurn {
  number: number;
  id: string;
}

export class Builder {
  #model?: BuiltinModel;
  #session?: Session;
  /** Turns that Berth took and that have not been checked yet. */
  #taken: Taken[] = [];
  /** The calls that have been checked, as Berth has counted them. */
  #counted: Entry[] = [];
  #trouble?: "lost" | "full disk";

  constructor(private readonly stage: Stage) {}

  get model(): BuiltinModel {
    return this.#model ?? assert.fail("the builder is not installed");
  }

  get session(): Session {
    return this.#session ?? assert.fail("the builder has not begun");
  }

  async install(): Promise<void> {
    this.#model = await BuiltinModel.install(this.stage.sandbox);
  }

  async begin(): Promise<void> {
    const { api, sandbox } = this.stage;
    const { id } = await api.call("session.start", { cwd: sandbox.home, agent: BUILTIN });
    this.#session = await api.call("session.rename", { session: id, name: NAME });
    await this.check();
  }

  async work(random: Random): Promise<void> {
    const nextMs = () => random.between(1, LONGEST_PART_MS);
    await this.stage.user.attempt("build", () => this.#queue(nextMs));
  }

  /** It does nothing that it cannot record first, so its turn may fail. */
  excuseFullDisk(): void {
    this.#trouble = "full disk";
  }

  /** A strike at a time that is left to chance seldom meets the command on a busy machine. */
  async lose(victim: (typeof VICTIMS)[number], random: Random): Promise<void> {
    const processes = withDescendants(this.session.host_pid ?? assert.fail("it has no host"));
    const isIt = (pid: number) => victim === "host" || commandLine(pid)[1] === COMMANDS[victim];
    const note = random.pick([undefined, "began", "began", "ended"]);
    if (note) await this.#untilNoted(note);
    this.#trouble = "lost";
    await kill(processes.find(isIt) ?? assert.fail(`it has no ${victim}`));
    await untilGone(...processes);
  }

  /** Ends with a turn that no fault is in the way of, whose requests show the history as it is. */
  async check(): Promise<void> {
    const inFlight = this.#trouble === "lost" ? await this.#resume() : await this.#assertAlive();
    await this.#queue(() => 0);
    for (const turn of this.#taken.splice(0)) await this.#checkTurn(turn);
    const notes = this.stage.sandbox.lines(NOTES);
    assert.deepEqual(notes, [...new Set(notes)], "a command ran more than once");
    await this.#checkUsage(inFlight);
    this.#trouble = undefined;
  }

  async assertShown(): Promise<void> {
    const { page } = this.stage.app;
    await page.click(NAME);
    await new AgentView(page).shows(new RegExp(`^Built ${this.model.turns}\\.$`));
  }

  async #queue(nextMs: () => number): Promise<void> {
    const number = this.model.turns + 1;
    const note = (word: string) => `echo ${word} ${number} >> ~/${NOTES}`;
    const command = `${note("began")}; sleep ${nextMs() / 1000}; ${note("ended")}`;
    const turn = this.model.plan([
      { tool: { name: "shell", input: { command } }, stallMs: nextMs() },
      { text: `Built ${number}.`, stallMs: nextMs() },
    ]);
    const request = { session: this.session.id, text: turn.prompt };
    const { id } = await this.stage.api.call("prompt.queue", request);
    this.#taken.push({ ...turn, number, id });
  }

  #untilNoted(word: string): Promise<void> {
    const note = `${word} ${this.model.turns}`;
    return eventually(() => assert.ok(this.stage.sandbox.lines(NOTES).includes(note), note));
  }

  async #assertAlive(): Promise<undefined> {
    const { id: session, pid } = this.session;
    const known = await eventually(() => this.stage.api.call("session.get", { session }));
    assert.deepEqual([known.status, known.pid], ["running", pid], "the builder has ended");
  }

  /** Returns the last call of the agent that was lost, if that made one since the last check. */
  async #resume(): Promise<Entry | undefined> {
    const [{ api, figures }, session] = [this.stage, this.session.id];
    await api.call("session.wait", { session });
    const last = this.model.entries.slice(this.#counted.length).at(-1);
    this.#session = await api.call("session.resume", { session });
    figures.count("built-in sessions resumed");
    return last;
  }

  async #checkTurn({ number, id: prompt, steps }: Taken): Promise<void> {
    const { api, sandbox, figures } = this.stage;
    const { end } = await api.call("prompt.wait", { prompt });
    this.model.assertNothingRefused();
    const notes = sandbox.lines(NOTES).filter((note) => note.endsWith(` ${number}`));
    if (this.#trouble && number < this.model.turns && end?.outcome !== "completed") {
      const when = ["before", "during", "after"][notes.length];
      return figures.count(`built-in turns cut ${when} their command, shown as ${end?.outcome}`);
    }
    assert.equal(end?.outcome, "completed", `turn ${number}: ${JSON.stringify(end)}`);
    assert.deepEqual(notes, [`began ${number}`, `ended ${number}`], "completed, with no command");
    assert.deepEqual(steps, [], `turn ${number} is shown as completed, and has steps left`);
    // What a full disk has refused is saved a little later.
    await eventually(() => this.#assertAnswered(number));
  }

  async #assertAnswered(number: number): Promise<void> {
    const { items } = await this.stage.api.call("conversation.read", { session: this.session.id });
    const answers = items.filter(({ body }) => JSON.stringify(body).includes(`"Built ${number}."`));
    const copies = answers.filter(({ body }) => body.type === "message").length;
    assert.equal(copies, 1, `the whole answer of turn ${number} is not in the conversation once`);
  }

  /** Of a call in flight at a kill, the agent may have read all, the opening counts or nothing. */
  async #checkUsage(inFlight: Entry | undefined): Promise<void> {
    const { api, figures } = this.stage;
    const sent = [...this.#counted, ...this.model.entries.slice(this.#counted.length)];
    const partly = inFlight ? [{ ...inFlight.usage, output: 1 }, NO_USAGE] : [];
    const lesser = partly.map((usage) =>
      sent.map((it) => (it === inFlight ? { ...it, usage } : it)),
    );
    this.#counted = await eventually(async () => {
      const { totals } = await api.call("usage.get", { filter: { agent: BUILTIN } });
      const found = [sent, ...lesser].find((it) => isDeepStrictEqual(total(it), countsOf(totals)));
      return found ?? assert.fail(`Berth has ${JSON.stringify([totals, "of", total(sent)])}`);
    });
    if (this.#counted !== sent) figures.count("built-in calls not wholly counted, at their kill");
  }
}
