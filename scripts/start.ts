// Builds Berth and opens it, with the folder that was named, if any, as a project.
import { run } from "./lib/command.ts";
import { builtProgram, foldersInArguments } from "./lib/folders.ts";
import { buildRelease } from "./lib/release-build.ts";

console.log("Building Berth. The first build takes some minutes.");
buildRelease();
run([builtProgram("release", "berth"), ...foldersInArguments()]);
