// An agent in Agent view that takes a turn during every fault.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import type { Random } from "../../conformance/programs.ts";
import type { Session } from "../../ui/src/api/generated.ts";
import { ACP_STAND_IN, AgentView, installAcpStandIn } from "../harness/conversation.ts";
import { kill, untilGone, withDescendants } from "../harness/processes.ts";
import { eventually } from "../harness/waiting.ts";
import type { Stage } from "./stage.ts";

const NAME = "talker";
const TOKENS = 100;

/** Its notes are kept with the ledger. It says its number in two pieces, with a pause between. */
const turn = (number: number, seconds: number) => `
  open(my $notes, '>>', "$ENV{HOME}/ledger/${NAME}") or die $!; print $notes "${number}\\n"; close $notes;
  tool('t${number}', 'Step', status => 'completed'); says('Said '); select undef, undef, undef, ${seconds};
  says('${number}.'); spends(${TOKENS})`;

export class Talker {
  #session?: Session;
  #serial = 0;
  /** Turns that Berth took and that have not been checked yet. */
  #taken: { number: number; id: string }[] = [];
  /** Turns that were under way when the agent was lost, and that it never gave the usage of. */
  #unreported = 0;
  #isLost = false;

  constructor(private readonly stage: Stage) {}

  get session(): Session {
    return this.#session ?? assert.fail("the talker has not begun");
  }

  async begin(): Promise<void> {
    const { api, sandbox, ledger } = this.stage;
    installAcpStandIn(sandbox);
    writeFileSync(join(ledger.folder, NAME), "");
    const { id } = await api.call("session.start", { cwd: sandbox.home, agent: ACP_STAND_IN });
    this.#session = await api.call("session.rename", { session: id, name: NAME });
    await this.check();
  }

  async speak(random: Random): Promise<void> {
    await this.stage.user.attempt("talk", () => this.#queue(random.between(1, 900) / 1000));
  }

  /** The host, the bridge or the agent. */
  async lose(random: Random): Promise<void> {
    const processes = withDescendants(this.session.host_pid ?? assert.fail("it has no host"));
    this.#isLost = true;
    await kill(random.pick(processes));
    await untilGone(...processes);
  }

  /** Ends with a turn that no fault is in the way of. */
  async check(): Promise<void> {
    const { api } = this.stage;
    const { id: session, pid } = this.session;
    if (this.#isLost) await this.#resume();
    else assert.equal((await eventually(() => api.call("session.get", { session }))).pid, pid);
    await this.#queue(0);
    for (const { number, id } of this.#taken.splice(0)) await this.#checkTurn(number, id);
    await this.#checkUsage();
    this.#isLost = false;
  }

  async assertShown(): Promise<void> {
    const { page } = this.stage.app;
    await page.click(NAME);
    await new AgentView(page).shows(new RegExp(`^Said ${this.#serial}\\.$`));
  }

  async #queue(seconds: number): Promise<void> {
    const number = ++this.#serial;
    const request = { session: this.session.id, text: turn(number, seconds) };
    this.#taken.push({ number, id: (await this.stage.api.call("prompt.queue", request)).id });
  }

  async #resume(): Promise<void> {
    const [{ api, figures }, session] = [this.stage, this.session.id];
    await api.call("session.wait", { session });
    this.#session = await api.call("session.resume", { session });
    figures.count("sessions in Agent view resumed");
  }

  async #checkTurn(number: number, prompt: string): Promise<void> {
    const { api } = this.stage;
    const { end } = await api.call("prompt.wait", { prompt });
    if (this.#isLost && number < this.#serial && end?.outcome !== "completed") return;
    assert.equal(end?.outcome, "completed", `turn ${number}: ${JSON.stringify(end)}`);
    // What a full disk has refused is saved a little later.
    await eventually(async () => {
      const { items } = await api.call("conversation.read", { session: this.session.id });
      const said = items.filter(({ body }) => body.type === "message");
      const copies = said.filter((item) => JSON.stringify(item).includes(`"Said ${number}."`));
      assert.equal(copies.length, 1, `turn ${number} is not in the conversation once`);
    });
  }

  async #checkUsage(): Promise<void> {
    const { api, ledger } = this.stage;
    const ran = readFileSync(join(ledger.folder, NAME), "utf8").trim().split("\n");
    assert.deepEqual(ran, [...new Set(ran)], "a prompt ran more than once");
    this.#unreported = await eventually(async () => {
      const { totals } = await api.call("usage.get", { filter: { agent: ACP_STAND_IN } });
      const unreported = ran.length - totals.input / TOKENS;
      const possible = [this.#unreported, this.#unreported + Number(this.#isLost)];
      assert.ok(possible.includes(unreported), `${unreported} turns are not counted`);
      return unreported;
    });
  }
}
