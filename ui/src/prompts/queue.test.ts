import { expect, test } from "vitest";
import { clockTime } from "../design/time";
import { receiptOf, summarise, takesPrompts } from "./queue";

const prompts = (...states) => states.map((state) => ({ state }));
const waits = { queued: 2, queue_waits_because: "It is working." };

test.each([
  [{ queued: 0 }, prompts("finished", "cancelled"), undefined],
  [{ queued: 0 }, prompts("finished", "sent"), { label: "Prompt sent" }],
  [{ queued: 0 }, prompts("running"), { label: "Prompt received" }],
  [waits, prompts("running"), { label: "2 queued", detail: "It is working." }],
  [waits, prompts("in_doubt"), { label: "1 in doubt", detail: "2 queued", warns: true }],
])("the strip for %j and %j", (activity, listed, summary) => {
  expect(summarise(activity, listed)).toEqual(summary);
});

test.each([
  ["completed", "done", "Completed"],
  ["failed", "failed", "Failed"],
  ["unknown", "quiet", "Ended with an unknown outcome"],
])("the receipt of a turn that ended as %s", (outcome, tone, ending) => {
  const prompt = { state: "finished", accepted_at: 1e12, end: { outcome, by: null } };
  expect(receiptOf(prompt)).toEqual({ tone, word: `Received at ${clockTime(1e12)} · ${ending}` });
});

test.each([
  ["claude", "running", { state: "unknown" }, true],
  ["shell", "running", { state: "unknown" }, false],
  ["shell", "running", { state: "idle" }, true],
  ["shell", "running", { state: "working", last_turn: null }, false],
  ["shell", "running", { state: "done", last_turn: {} }, true],
  ["claude", "exited", { conversation: null }, false],
  ["claude", "interrupted", { conversation: "c" }, true],
])("%s, %s with %j, takes prompts: %s", (agent, status, activity, takes) => {
  expect(takesPrompts({ agent, status, activity })).toBe(takes);
});
