import assert from "node:assert/strict";
import { test } from "node:test";

import { succeeds } from "../scripts/lib/command.ts";

// The run needs a mount namespace, so it is a process of its own. It prints what went wrong.
test("every kind of fault, once, loses nothing and is told to the user", () => {
  const run = [process.execPath, "--import", "tsx", "e2e/faults/run.ts"];
  assert.ok(succeeds([...run, "--each", "--seed", "1"]));
});
