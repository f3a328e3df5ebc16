// What no package manager describes: C that crates carry, and what this repository has copied.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "../lib/folders.ts";
import type { Component } from "./component.ts";
import { standardText } from "./licences.ts";

type Part = Pick<Component, "name" | "licence" | "texts">;

const read = (...path: string[]) => readFileSync(join(...path), "utf8");
const kept = (name: string) => read(ROOT, "packaging", "notices", `${name}.txt`);

function openingComment(...path: string[]): string {
  const source = read(...path);
  return source.slice(0, source.indexOf("*/") + 2);
}

/** By the crate that carries it, given that crate's folder. */
export const VENDORED: Record<string, (folder: string) => Part[]> = {
  "libgit2-sys": (folder) => [
    {
      name: "libgit2",
      licence: "LicenseRef-GPL-2.0-with-libgit2-linking-exception",
      // This file also has the notices of what libgit2 bundles, but for LibXDiff.
      texts: [read(folder, "libgit2/COPYING")],
    },
    {
      name: "LibXDiff",
      licence: "LGPL-2.1-or-later",
      texts: [
        openingComment(folder, "libgit2/deps/xdiff/xdiff.h"),
        standardText("LGPL-2.1-or-later"),
      ],
    },
  ],
  "libsqlite3-sys": () => [
    { name: "SQLite", licence: "blessing", texts: [standardText("blessing")] },
  ],
  "libz-sys": (folder) => [
    { name: "zlib", licence: "Zlib", texts: [read(folder, "src/zlib/LICENSE")] },
  ],
  // Berth uses the system's libdbus, and not the copy in this crate.
  "libdbus-sys": () => [],
  "webview2-com-sys": () => [
    { name: "WebView2 loader", licence: "BSD-3-Clause", texts: [kept("webview2-loader")] },
  ],
};

export function copied(): Component[] {
  return [
    {
      name: "genai-prices (the price table)",
      licence: "MIT",
      source: "https://github.com/pydantic/genai-prices",
      authors: [],
      texts: [kept("genai-prices")],
    },
    {
      // Tauri's bundler adds it to every deb and rpm. Berth never loads it.
      name: "Tauri's GStreamer plugin, with gstreamer-rs and gtk-rs-core",
      licence: "MIT",
      source: "https://github.com/tauri-apps/tauri",
      authors: ["The Tauri, gstreamer-rs and gtk-rs contributors"],
      texts: [],
    },
    {
      name: "Rust's standard library",
      licence: "MIT OR Apache-2.0",
      source: "https://github.com/rust-lang/rust",
      authors: ["The Rust Project Contributors"],
      texts: [],
    },
  ];
}
