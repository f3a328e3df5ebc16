import assert from "node:assert/strict";

import { writeFile } from "./harness/claude-code.ts";
import { sceneTest } from "./harness/scene.ts";
import { total } from "./model/ledger.ts";

sceneTest("Claude Code counts the tokens that the ledger holds", async (scene) => {
  const repository = await scene.sandbox.repository("shop");
  const replies = [{ tool: writeFile("note.txt", "noted\n") }, { text: "Noted." }];
  const server = await scene.claudeCode([{ prompt: "Take a note", replies }], [repository]);

  const args = ["--print", "--output-format=json", "Take a note"];
  const { result, usage } = JSON.parse(await scene.sandbox.run("claude", args, repository));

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
