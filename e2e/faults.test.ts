import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { succeeds } from "../scripts/lib/command.ts";
import { VERDICT } from "./faults/evidence.ts";

const LONGEST_TITLE = 300;

// The run needs a mount namespace, so it is a process of its own. It prints what went wrong.
test("every kind of fault, once, loses nothing and is told to the user", async (context) => {
  const run = [process.execPath, "--import", "tsx", "e2e/faults/run.ts"];
  const hasPassed = succeeds([...run, "--each", "--seed", "1"]);
  if (!hasPassed && existsSync(VERDICT)) {
    // So that a list of the failing tests names the fault.
    const verdict = readFileSync(VERDICT, "utf8");
    await context.test(verdict.slice(0, LONGEST_TITLE), () => assert.fail(verdict));
  }
  assert.ok(hasPassed);
});
