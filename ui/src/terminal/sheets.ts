// xterm writes about 800 style rules for each terminal, under a number that it never uses again.
// WebKit caches the last 256 sheets by their text, at about 0.2 MiB for each of these. So each
// terminal takes the lowest number that is free, and its sheet has been parsed before.

import type { Terminal } from "@xterm/xterm";
import type { Lifetime } from "./lifetime";

const OWNER = "xterm-dom-renderer-owner-";
const NUMBERED = new RegExp(String.raw`(${OWNER}|blink_[a-z]+_)\d+`, "g");

const taken = new Set<number>();

export function openWithReusedSheets(xterm: Terminal, parent: HTMLElement, lifetime: Lifetime) {
  // Or it could be the number that xterm has given another.
  const name = `slot${takeSlot(lifetime)}`;
  const adapt = (text: string) => {
    xterm.element?.classList.add(OWNER + name);
    return text.replaceAll(NUMBERED, `$1${name}`);
  };
  whileMakingSheets(
    (style) => filterWrites(style, adapt),
    () => xterm.open(parent),
  );
}

function takeSlot(lifetime: Lifetime): number {
  let slot = 0;
  while (taken.has(slot)) slot += 1;
  taken.add(slot);
  lifetime.defer(() => taken.delete(slot));
  return slot;
}

/** xterm writes each sheet as soon as it has made it, and has no hook in between. */
function whileMakingSheets(prepare: (style: HTMLStyleElement) => void, work: () => void): void {
  const create = document.createElement.bind(document);
  const value = (tag: string) => {
    const element = create(tag);
    if (element instanceof HTMLStyleElement) prepare(element);
    return element;
  };
  Object.defineProperty(document, "createElement", { value, configurable: true });
  try {
    work();
  } finally {
    Reflect.deleteProperty(document, "createElement");
  }
}

/** xterm writes the same text again at every resize, and each write restyles the whole page. */
function filterWrites(style: HTMLStyleElement, adapt: (text: string) => string): void {
  Object.defineProperty(style, "textContent", {
    get: () => style.innerHTML,
    set: (written: string) => {
      const text = adapt(written);
      if (text !== style.innerHTML) style.replaceChildren(text);
    },
  });
}
