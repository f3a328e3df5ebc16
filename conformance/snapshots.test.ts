// A live xterm.js beside ones that were rebuilt from snapshots. SEEDS=N tries more.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { DOUBLE_WIDTH, ZERO_WIDTH } from "../ui/src/terminal/model.generated.ts";
import { RESET } from "../ui/src/terminal/stream/reset.ts";
import { inPieces, play, type Step } from "./model.ts";
import { ANYTHING, COMMON, output, Random } from "./programs.ts";
import { Viewer } from "./viewer.ts";

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 500) }, (_, seed) => seed);
const RECORDINGS = new URL("recordings/", import.meta.url);
const SNAPSHOT = { snapshot: { scrollback: true } };
const SCREEN = { snapshot: { scrollback: false } };

/**
 * Each snapshot starts a viewer that must equal the first one then, and from then on. After a
 * resize the first is reset and rebuilt, as the window's is. With `direct`, the first reads the program itself.
 */
function check(steps: Step[], sent: string[], direct = false) {
  let [size, live, joined] = [{ cols: 0, rows: 0 }, null, []];
  const compare = ({ viewer, scrollback }) =>
    assert.deepEqual(viewer.state({ scrollback }), live.state({ scrollback }));
  for (const [index, step] of steps.entries()) {
    if ("resize" in step) {
      joined.forEach(compare);
      [size, live, joined] = [step.resize, live ?? new Viewer(step.resize), []];
      live.resize(size);
      live.write(RESET + sent[index]);
    } else if ("feed" in step) {
      live.write(direct ? Uint8Array.from(step.feed) : sent[index]);
      for (const { viewer } of joined) viewer.write(sent[index]);
    } else {
      joined.push({ viewer: new Viewer(size, sent[index]), ...step.snapshot });
      compare(joined.at(-1));
      // A long run would otherwise feed ever more of them.
      if (joined.length > 3) compare(joined.splice(1, 1)[0]);
    }
  }
  joined.forEach(compare);
  for (const { viewer } of joined) assert.equal(viewer.replies, "");
}

function show(step: Step) {
  return JSON.stringify("feed" in step ? Buffer.from(step.feed).toString() : step);
}

function forEachSeed(make: (random: Random) => Step[], direct = false) {
  const runs = SEEDS.map((seed) => make(new Random(seed)));
  const failures = play(runs).flatMap((sent, seed) => {
    try {
      check(runs[seed], sent, direct);
      return [];
    } catch (error) {
      return [`seed ${seed}:\n${runs[seed].map(show).join("\n")}\n${error.message}`];
    }
  });
  const shortest = failures.toSorted((a, b) => a.length - b.length)[0];
  assert.ok(!shortest, `${failures.length} of ${SEEDS.length} differ, such as ${shortest}`);
}

/** Output cut at any byte, with a snapshot at some of the cuts and at the end. */
function interrupted(random: Random, text: string): Step[] {
  const pieces = inPieces(Buffer.from(text), () => random.between(1, 60));
  const joins = () => random.pick([[], [], [SNAPSHOT], [SCREEN]]);
  return [...pieces.flatMap((piece) => [piece, ...joins()]), SNAPSHOT];
}

test("a viewer rebuilt from a snapshot equals one that watched all along", () => {
  forEachSeed((random) => [
    { resize: random.size() },
    ...interrupted(random, output(random, ANYTHING, 80)),
  ]);
});

test("a viewer rebuilt from a snapshot equals an xterm.js that read the program itself", () => {
  forEachSeed((random) => {
    const screen = random.pick(["", "", "\x1b[?1049h"]);
    return [{ resize: random.size() }, ...interrupted(random, screen + output(random, COMMON, 80))];
  }, true);
});

test("viewers agree after resizes", () => {
  const stretch = (random) => [
    { resize: random.size() },
    ...interrupted(random, output(random, ANYTHING, 30)),
  ];
  forEachSeed((random) => [...stretch(random), ...stretch(random), ...stretch(random)]);
});

test("a long scrollback returns whole", () => {
  const random = new Random(1);
  const line = () => `${output(random, COMMON.slice(0, 9), 8)}\r\n`;
  const text = Buffer.from(Array.from({ length: 5000 }, line).join(""));
  const steps = [{ resize: { cols: 40, rows: 10 } }, ...inPieces(text, () => 4096), SNAPSHOT];
  check(steps, play([steps])[0], true);
});

test("host and window give every character the same width", () => {
  const edges = [...ZERO_WIDTH, ...DOUBLE_WIDTH].flatMap((edge) => [edge - 1, edge, edge + 1]);
  const text = edges.map((code) => `abc${String.fromCodePoint(code)}\x1b[Gx\r\n`).join("");
  const steps = [{ resize: { cols: 4, rows: 3 } }, { feed: [...Buffer.from(text)] }, SNAPSHOT];
  check(steps, play([steps])[0], true);
});

for (const name of readdirSync(RECORDINGS).filter((file) => file.endsWith(".pty"))) {
  test(`${name} returns exactly from wherever it is cut`, () => {
    const [random, recording] = [new Random(1), readFileSync(new URL(name, RECORDINGS))];
    const pieces = inPieces(recording, () => random.between(1, Math.ceil(recording.length / 25)));
    const size = { cols: 120, rows: 40 };
    const steps = [{ resize: size }, ...pieces.flatMap((piece) => [piece, SNAPSHOT])];
    check(steps, play([steps])[0], true);
  });
}
