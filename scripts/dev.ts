// Opens a debug build of the window on Vite's dev server, until the window is closed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

import { createServer } from "vite";

import { run, userEnvironment } from "./lib/command.ts";
import { builtProgram, foldersInArguments, ROOT } from "./lib/folders.ts";
import { prepareToCompile } from "./lib/release-build.ts";

prepareToCompile();
run(["cargo", "build", "--locked", "--workspace"]);

const vite = await createServer({
  root: join(ROOT, "ui"),
  server: { port: 1420, strictPort: true },
});
try {
  await vite.listen();
  vite.printUrls();
  const app = spawn(builtProgram("debug", "berth-desktop"), foldersInArguments(), {
    env: userEnvironment(),
    stdio: "inherit",
  });
  await once(app, "exit");
  process.exitCode = app.exitCode ?? 1;
} finally {
  await vite.close();
}
