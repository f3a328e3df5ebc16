import assert from "node:assert/strict";
import { test } from "node:test";

import { notices } from "../packaging/notices.ts";
import { inventory } from "./inventory.ts";
import { acceptedLicences, licenceProblems } from "./licences.ts";
import { crateSourceProblems, npmSourceProblems } from "./sources.ts";

test("a licence passes only if allowed ones meet all its terms", () => {
  const accepted = (licence: string, name = "left-pad 1.0.0") =>
    acceptedLicences({ name, licence });
  assert.deepEqual(accepted("GPL-3.0-only OR MIT"), ["MIT"]);
  assert.deepEqual(accepted("(MIT OR Apache-2.0) AND OFL-1.1"), ["MIT", "OFL-1.1"]);
  assert.deepEqual(accepted("LGPL-2.1-or-later", "LibXDiff, in libgit2-sys 1"), [
    "LGPL-2.1-or-later",
  ]);
  for (const licence of ["MIT AND AGPL-3.0-only", "LGPL-2.1-or-later", "SEE LICENSE IN EULA", ""]) {
    assert.match(
      licenceProblems([{ name: "left-pad 1.0.0", licence }]).join(),
      /^left-pad .* not allowed/,
    );
  }
});

test("a lock file may not name git, a mirror or a package without a checksum", () => {
  const crates = `
[[package]]
name = "own"

[[package]]
name = "released"
source = "registry+https://github.com/rust-lang/crates.io-index"
checksum = "00"

[[package]]
name = "forked"
source = "git+https://example.com/forked#00"

[[package]]
name = "mirrored"
source = "sparse+https://example.com/index/"
checksum = "00"
`;
  const named = (problems: string[]) =>
    problems.map((text) => text.match(/(?:takes|for) ([\w/]+)/)?.[1]);
  assert.deepEqual(named(crateSourceProblems(crates)), ["forked", "mirrored"]);
  const packages = {
    "node_modules/own": { resolved: "ui", link: true },
    "node_modules/released": { integrity: "sha512-00" },
    "node_modules/mirrored": { resolved: "https://example.com/m.tgz", integrity: "sha512-00" },
    "node_modules/unchecked": { dev: true },
  };
  assert.deepEqual(named(npmSourceProblems(JSON.stringify({ packages }))), [
    "node_modules/mirrored",
    "node_modules/unchecked",
  ]);
});

test("the notices lead from each kind of work, on each platform, to its own licence", () => {
  const text = notices(inventory());
  const [list = "", ...texts] = text.split(/^={80}\n\[\d+\]$/m);
  const expected = {
    "gtk ": /Permission is hereby granted/,
    "windows-sys ": /Copyright \(c\) Microsoft/,
    "objc2 ": /MIT License/,
    "libgit2, ": /LINKING EXCEPTION[^]*PCRE2[^]*llhttp/,
    "LibXDiff, ": /Davide Libenzi[^]*GNU LESSER GENERAL PUBLIC LICENSE/,
    "SQLite, ": /May you do good/,
    "WebView2 loader, ": /The name of Microsoft Corporation/,
    "@xterm/xterm ": /xterm\.js authors/,
    "@expo-google-fonts/jetbrains-mono ": /JetBrains Mono[^]*SIL OPEN FONT LICENSE/,
    "lucide-react ": /Lucide/,
    "genai-prices ": /Pydantic Services/,
  };
  for (const [name, licence] of Object.entries(expected)) {
    const terms = list.match(new RegExp(`^${name}.*\n(.*)`, "m"))?.[1] ?? "";
    const own = [...terms.matchAll(/\[(\d+)\]/g)].map(([, number]) => texts[Number(number) - 1]);
    assert.match(own.join(), licence, name);
  }
  assert.doesNotMatch(list, /^(berth\S*|typescript|vite|cc|tauri-build) /m);
});
