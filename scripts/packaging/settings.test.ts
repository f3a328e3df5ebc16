// The bundler checks a platform's settings only on that platform, and at a release.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Ajv } from "ajv";
import { apply } from "tiny-merge-patch";

import { ROOT } from "../lib/folders.ts";
import { APPIMAGE_CONFIGS } from "./appimage.ts";
import { macosConfigs } from "./macos.ts";
import { nsisConfigs } from "./nsis.ts";

const json = (file: string): object => JSON.parse(readFileSync(join(ROOT, file), "utf8"));
const ajv = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false });
const schema = ajv.compile(json("node_modules/@tauri-apps/cli/config.schema.json"));

const BUNDLES = {
  AppImage: APPIMAGE_CONFIGS,
  "unsigned Windows": nsisConfigs({ BERTH_WINDOWS_THUMBPRINT: "" }),
  "signed Windows": nsisConfigs({ BERTH_WINDOWS_THUMBPRINT: "00" }),
  "ad hoc macOS": macosConfigs({ APPLE_CERTIFICATE: "" }),
  "signed macOS": macosConfigs({ APPLE_CERTIFICATE: "00" }),
};

for (const [name, configs] of Object.entries(BUNDLES)) {
  test(`the ${name} settings fit Tauri's schema, and name files that exist`, () => {
    const merged = ["src-tauri/tauri.conf.json", "packaging/tauri.json", ...configs]
      .map((config) => (typeof config === "string" ? json(config) : config))
      .reduce((base, patch) => apply(base, patch));
    assert.ok(schema(merged), ajv.errorsText(schema.errors));

    const paths = JSON.stringify(merged).match(/(?<=")(\.\.\/packaging|icons)\/[^"]+/g) ?? [];
    assert.ok(paths.length > 0);
    for (const path of paths) assert.ok(existsSync(join(ROOT, "src-tauri", path)), path);
  });
}
