// Whether the user was told.
import assert from "node:assert/strict";

import type { Incident, IncidentKind } from "../../ui/src/api/generated.ts";
import type { Page } from "../harness/page.ts";
import { eventually } from "../harness/waiting.ts";
import type { Moment } from "./fault.ts";
import type { Stage } from "./stage.ts";

/** Every check ends by marking the incidents as seen, so an unseen one is news. */
export async function findNews(stage: Stage, kind: IncidentKind, session?: string) {
  const incidents = await stage.api.call("incident.list", {});
  const isAbout = (incident: Incident) => !session || incident.session === session;
  return incidents.find((it) => it.kind === kind && !it.is_seen && isAbout(it));
}

export async function assertTold(moment: Moment, kind: IncidentKind, session?: string) {
  const { stage, isWatched } = moment;
  await eventually(async () => {
    const incident = await findNews(stage, kind, session);
    assert.ok(incident, `no incident says ${kind} ${session ?? ""}`);
    if (isWatched) await assertOnScreen(stage, incident.text);
  });
  if (isWatched) stage.figures.count(`seen in the window, ${kind}`);
}

async function assertOnScreen({ app }: Stage, text: string): Promise<void> {
  const [body = ""] = await app.page.texts("body");
  assert.ok(body.includes(text.replaceAll("`", "")), `the window lacks "${text}":\n${body}`);
}

/** The window lists the open and kept tasks, and shows what an agent prints from now on. */
export async function assertWindowFollows(stage: Stage): Promise<void> {
  const { app, user, ledger, outpost } = stage;
  const open = user.tasks
    .filter(({ state, kept }) => state === "open" || kept)
    .map(({ name }) => name);
  await eventually(async () => {
    const listed = (await app.page.texts("tasks")).map((text) => text.trim().split("\n")[0] ?? "");
    assert.deepEqual(listed.toSorted(), [...open, outpost.name].toSorted());
  });
  const anchor = user.firstTask;
  await assertTerminalFollows(app.page, anchor.name, ledger.ticks(user.agentOf(anchor)).length);
}

export async function assertTerminalFollows(page: Page, task: string, printed: number) {
  await page.click(task);
  await eventually(async () => {
    const rows = await page.texts("terminal");
    const isNew = (row: string) => Number(/^tick (\d+)$/.exec(row)?.[1]) > printed;
    assert.ok(rows.some(isNew), `the terminal stops before tick ${printed}:\n${rows.join("\n")}`);
  });
}
