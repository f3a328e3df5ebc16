// Runs Berth's agent against llama.cpp's server. Only the installing needs the network.
import { npm, run } from "./lib/command.ts";
import { installLlama, installWeights } from "./llama/install.ts";

installLlama();
await installWeights();
run(npm("run", "-s", "on-desktop", "--", "--test-reporter=spec", "scripts/llama/checks.ts"));
