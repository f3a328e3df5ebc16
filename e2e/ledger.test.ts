import assert from "node:assert/strict";
import { test } from "node:test";

import { installClaudeCode, writeFile } from "./harness/claude-code.ts";
import { Sandbox } from "./harness/sandbox.ts";
import { total } from "./model/ledger.ts";
import { ModelServer } from "./model/server.ts";

test("Claude Code counts the tokens that the ledger holds", async (t) => {
  const replies = [{ tool: writeFile("note.txt", "noted\n") }, { text: "Noted." }];
  const server = await ModelServer.start([{ prompt: "Take a note", replies }]);
  const sandbox = new Sandbox();
  t.after(() => Promise.all([sandbox.dispose(), server.close()]));
  const repository = await sandbox.repository("shop");
  installClaudeCode(sandbox, server, [repository]);

  const args = ["--print", "--output-format=json", "Take a note"];
  const { result, usage } = JSON.parse(await sandbox.run("claude", args, repository));

  const turns = server.ledger.entries.filter(({ purpose }) => purpose === "turn");
  assert.equal(result, "Noted.");
  assert.equal(turns.length, 2);
  assert.deepEqual(total(turns), {
    input: usage.input_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    output: usage.output_tokens,
  });
});
