// A user of Berth's with a llama.cpp of their own.
import * as v from "valibot";

import { Cli } from "../../e2e/harness/cli.ts";
import { Sandbox } from "../../e2e/harness/sandbox.ts";
import { Proxy } from "./proxy.ts";
import { LlamaServer, MODEL } from "./server.ts";

export const NOTE = "The door code is 4711.";
/** In the words of each format. */
const ONE_SENTENCE = { stop: [".", "\n"], stop_sequences: [".", "\n"] };

const Turn = v.object({ outcome: v.string(), message: v.nullish(v.string(), "") });
const Printed = v.object({ stdout: v.pipe(v.string(), v.nonEmpty()) });
const count = v.number();
const Usage = v.object({
  totals: v.object({ input: count, cache_read: count, cache_write: count, output: count }),
});

export async function openStage(format: string) {
  const sandbox = new Sandbox();
  sandbox.dropDesktop();
  sandbox.configure('[builtin]\nmode = "auto"\nretries = 1\n');
  const berth = new Cli(sandbox);
  const repository = await sandbox.repository("project", { "README.md": `${NOTE}\n` });
  const server = await LlamaServer.start(sandbox);
  const proxy = new Proxy(server.url, ONE_SENTENCE);
  const urls = {
    direct: server.url,
    steered: await proxy.listen(),
    blind: await proxy.listen({ isBlind: true }),
  };

  const addProvider = (name: string, route: keyof typeof urls, ...rest: string[]) => {
    const address = ["--format", format, "--url", `${urls[route]}/v1`];
    return berth.run("provider", "add", name, ...address, "--model", MODEL, ...rest);
  };
  /** In place, so that every session has the same system prompt, which the server has cached. */
  const start = async (provider: string) => {
    const options = ["--in-place", "--agent", "berth", "--model", `${provider}/${MODEL}`];
    return (await berth.newTask(repository, provider, options)).session;
  };
  /** The command fails unless the turn completed, and prints the turn either way. */
  const prompt = async (session: string, text: string) => {
    const printed = await berth.run("prompt", "--wait", "--json", session, text).catch((error) => {
      if (v.is(Printed, error)) return error.stdout;
      throw error;
    });
    return v.parse(Turn, JSON.parse(printed));
  };
  const usage = async (session: string) =>
    (await berth.json(Usage, "usage", "--json", "--session", session)).totals;
  return { sandbox, repository, berth, server, proxy, addProvider, start, prompt, usage };
}

export type Stage = Awaited<ReturnType<typeof openStage>>;
