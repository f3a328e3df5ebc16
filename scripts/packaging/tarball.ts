// Berth for a server: no window, and so no GUI library. It is laid out like /usr/local.
import { machine } from "node:os";
import { join } from "node:path";

import { run } from "../lib/command.ts";
import { copyProgram, HEADLESS, placeFor, stagingFolder, version, type Job } from "./bundle.ts";
import { writeShare } from "./linux-share.ts";

export function packageTarball(job: Job): string[] {
  const name = `berth-headless-${version()}-linux-${machine()}`;
  const staging = stagingFolder();
  for (const program of HEADLESS) {
    copyProgram(join(job.binaries, program), join(staging, name, "bin", program));
  }
  const layout = { zsh: "zsh/site-functions", licences: "doc/berth" };
  writeShare(join(staging, name, "share"), job.binaries, layout);
  const tarball = placeFor(job, `${name}.tar.gz`);
  const anonymous = [
    "--owner=0",
    "--group=0",
    "--numeric-owner",
    "--mode=u+w,go=rX",
    "--sort=name",
  ];
  run(["tar", "--create", "--gzip", ...anonymous, "--file", tarball, "--directory", staging, name]);
  return [tarball];
}
