// A pane that leaves hands its xterm to the one that replaces it. A new xterm brings style sheets,
// which make the whole page restyle, and a new WebGL context: together, most of a switch's time.

import type { Terminal } from "@xterm/xterm";
import { Lifetime } from "./lifetime";
import { createXterm, type Purpose } from "./xterm";

export interface Lease {
  xterm: Terminal;
  /** The borrower must have removed all that it added. `reusable` if nothing else lingers. */
  giveBack(reusable: boolean): void;
}

interface Instance {
  xterm: Terminal;
  lifetime: Lifetime;
  leases: number;
}

/**
 * Two caches grow until an xterm goes: its own, of pairs of colours, and WebKit's, of computed
 * styles, which is emptied only when a style sheet is removed.
 */
const MOST_LEASES = 50;

/** Each lasts only until the current task is over, so a hidden pane holds nothing. */
const spares = new Set<Instance>();

export function leaseXterm(purpose: Purpose, parent: HTMLElement): Lease {
  const instance = (purpose === "pane" && takeSpare(parent)) || create(purpose, parent);
  instance.leases += 1;
  return {
    xterm: instance.xterm,
    giveBack: (reusable) => {
      if (reusable && purpose === "pane" && instance.leases < MOST_LEASES) keepSpare(instance);
      else instance.lifetime.end();
    },
  };
}

function create(purpose: Purpose, parent: HTMLElement): Instance {
  const lifetime = new Lifetime();
  return { xterm: createXterm(purpose, parent, lifetime), lifetime, leases: 0 };
}

function takeSpare(parent: HTMLElement): Instance | undefined {
  const spare =
    [...spares].find(({ xterm }) => xterm.element?.parentNode === parent) ?? [...spares][0];
  if (!spare?.xterm.element) return undefined;
  spares.delete(spare);
  if (spare.xterm.element.parentNode !== parent) {
    parent.append(spare.xterm.element);
    // An element that is moved loses the focus without being told.
    spare.xterm.textarea?.dispatchEvent(new FocusEvent("blur"));
  }
  return spare;
}

function keepSpare(instance: Instance): void {
  const { xterm, lifetime } = instance;
  // There they stay in force while the element moves. xterm still updates and removes them.
  document.head.append(...(xterm.element?.querySelectorAll("style") ?? []));
  xterm.reset();
  xterm.options.disableStdin = false;
  spares.add(instance);
  setTimeout(() => spares.delete(instance) && lifetime.end());
}
