// `npm run release -- TAG` checks that a tag names this version. `npm run release -- TAG FOLDER URL`
// also readies the packages in FOLDER for being served at URL. It publishes nothing.
import { resolve } from "node:path";

import { fail } from "./lib/failure.ts";
import { version } from "./packaging/bundle.ts";
import { writeChecksums, writeManifest } from "./packaging/release-files.ts";

const [tag, packages, baseUrl = ""] = process.argv.slice(2);
if (!tag || (packages && !URL.canParse(baseUrl))) {
  fail("Give a tag, or a tag, the packages' folder and the address at which they will be.", 2);
}
if (tag !== `v${version()}`) {
  fail(`The tag is ${tag}, but Cargo.toml has the version ${version()}. Make them agree.`);
}
if (packages) {
  const folder = resolve(process.env.INIT_CWD ?? ".", packages);
  const publicKey = process.env.BERTH_UPDATE_KEY;
  if (publicKey) writeManifest({ version: version(), folder, baseUrl }, publicKey);
  else console.log("BERTH_UPDATE_KEY is not set, so there is no update manifest.");
  writeChecksums(folder);
}
