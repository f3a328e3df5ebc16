// The checks pass for years on end, so here they are shown recordings that today cannot honour.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { Comparison } from "./comparing/differences.ts";
import { type Json, rewritten } from "./comparing/json.ts";
import { Stage } from "./playing/stage.ts";
import * as all from "./promises.ts";
import { type Files, recordedReleases, Release, RELEASES } from "./release.ts";

const promises = { ...all };

type Change = [file: keyof Files, from: string, to: string];

/** The oldest release, with one word changed in the JSON of one file. */
class Altered extends Release {
  constructor(private readonly change: Change) {
    super(join(RELEASES, recordedReleases()[0] ?? ""));
  }

  override read<Name extends keyof Files>(name: Name): Files[Name] {
    const [file, from, to] = this.change;
    const contents = super.read(name);
    return name === file ? rewritten(contents, (text) => text.replaceAll(from, to)) : contents;
  }
}

function breach(
  check: Exclude<keyof typeof promises, "PROMISES">,
  change: Change,
  complaint: RegExp,
): void {
  test(`${check} fails with ${change[2]} for ${change[1]} in ${change[0]}`, () =>
    Stage.lend((stage) => assert.rejects(promises[check](new Altered(change), stage), complaint)));
}

breach("api", ["api.jsonl", '"settings.change"', '"settings.gone"'], /gone is refused/);
breach("api", ["api.jsonl", '"Ok":{', '"Ok":{"gone":null,'], /Ok\.gone is missing/);
breach("commandOutput", ["cli.jsonl", '"json":{"', '"json":{"gone":1,"'], /json\.gone is missing/);
breach("commands", ["commands.json", '"--detach"', '"--gone"'], /run\.flags lacks "--gone"/);
breach("columns", ["state/schema.json", '"argv"', '"gone"'], /sessions\.gone is missing/);
breach("state", ["state/open.jsonl", "Iosevka", "Other"], /font_family was "Other"/);
breach("window", ["state/window.json", '"sideTab"', '"gone"'], /layout\.gone is missing/);
breach("oldClients", ["hosts/frames.jsonl", '"resize"', '"gone"'], /"control" is refused/);
breach("oldHosts", ["hosts/frames.jsonl", '"cols"', '"gone"'], /refused: .*"resize"/);
breach("oldCore", ["succession.json", '"build"', '"gone"'], /the connection/);

test("an answer may gain fields and have other ids, and may change in nothing else", () => {
  const [one, other] = ["t-000000000001", "t-000000000002"];
  const recorded = { id: one, note: `of ${one}`, at: 1.8e12, turns: [1, 2], agents: ["a"] };
  const today = { ...recorded, id: other, note: `of ${other}`, at: 1.9e12, agents: ["b", "a"] };
  const differences = (change: Record<string, Json>) =>
    new Comparison("settled").differences("it", recorded, { ...today, ...change });
  assert.deepEqual(differences({ added: true }), []);
  const changes: Record<string, Json>[] = [
    { note: `of ${one}` },
    { at: "noon" },
    { turns: [1] },
    { turns: [2, 1] },
    { agents: ["b"] },
    { id: null },
  ];
  for (const change of changes)
    assert.notDeepEqual(differences(change), [], JSON.stringify(change));
  assert.equal(new Comparison("stored").differences("it", recorded, today).length, 3);
});
