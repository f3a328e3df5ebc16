import type { Component } from "./component.ts";
import { crates } from "./crates.ts";
import { npmPackages } from "./npm-packages.ts";
import { copied } from "./vendored.ts";

/** The one list behind both the licence check and the notices. */
export function inventory(): Component[] {
  return [...crates(), ...npmPackages(), ...copied()];
}
