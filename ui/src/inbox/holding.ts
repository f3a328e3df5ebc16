// Keeps the inbox from moving anything that the pointer is over.

import { type RefObject, useLayoutEffect } from "react";
import { create } from "zustand";

/** Over the projects below it, the inbox keeps its height. Over its own rows, it keeps those too. */
export const usePointer = create<"inbox" | "below" | "away">(() => "away");

function onPointerOver({ target }: PointerEvent): void {
  // An open menu belongs to the row that it was opened on.
  if (!(target instanceof Element) || document.querySelector('[role="menu"][data-open]')) return;
  if (target.closest(".inbox-list")) usePointer.setState("inbox", true);
  else usePointer.setState(target.closest(".tree, .sidebar-heading") ? "below" : "away", true);
}

/** After a click on a row the pointer stays there, and aims at nothing while its user types. */
function letGo({ target }: KeyboardEvent): void {
  const isInTerminal = target instanceof Element && target.closest(".xterm") !== null;
  if (isInTerminal || usePointer.getState() === "below") usePointer.setState("away", true);
}

export function followPointer(): void {
  document.addEventListener("pointerover", onPointerOver);
  document.addEventListener("pointermove", onPointerOver);
  document.addEventListener("keydown", letGo, { capture: true });
  document.documentElement.addEventListener("pointerleave", () =>
    usePointer.setState("away", true),
  );
}

export function useHeldHeight(ref: RefObject<HTMLElement | null>, held: boolean): void {
  useLayoutEffect(() => {
    const element = ref.current;
    if (!held || !element) return undefined;
    element.style.setProperty("height", `${element.getBoundingClientRect().height}px`);
    return () => void element.style.removeProperty("height");
  }, [ref, held]);
}
