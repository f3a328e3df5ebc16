import type { KeyboardEvent } from "react";
import { focusPane } from "../workspace/focus";
import { consumeKey } from "../workspace/keys";

const ROW = '.sidebar [role="treeitem"]';

/** Moves the focus to the selected row, or from the sidebar back to the pane. */
export function toggleSidebarFocus(): void {
  if (document.activeElement?.matches(ROW)) return focusPane();
  const selected = document.querySelector<HTMLElement>(`${ROW}[aria-selected="true"]`);
  (selected ?? document.querySelector<HTMLElement>(ROW))?.focus();
}

/**
 * For a row that is about to go: if it has the focus, the row above takes it, or else the pane. In
 * the inbox it is the row below, since a key that was meant for it must not reach a terminal.
 */
export function passFocusOn(row: HTMLElement | null): void {
  if (!row || row !== document.activeElement) return;
  const rows = [...document.querySelectorAll<HTMLElement>(ROW)];
  const heir = rows[rows.indexOf(row) + (row.closest(".inbox") ? 1 : -1)];
  if (heir) heir.focus();
  else focusPane();
}

export function moveFocusInTree(event: KeyboardEvent<HTMLElement>): void {
  // The arrows run on from the inbox into the projects.
  const rows = [...document.querySelectorAll<HTMLElement>(ROW)];
  const index = rows.findIndex((row) => row === event.target);
  if (index < 0 || event.defaultPrevented) return;
  if (event.key === "Escape") {
    consumeKey(event.nativeEvent);
    return focusPane();
  }
  const parentLevel = Math.max(1, Number(rows[index]?.ariaLevel) - 1);
  const targets: Record<string, HTMLElement | undefined> = {
    ArrowDown: rows[index + 1],
    ArrowUp: rows[index - 1],
    Home: rows[0],
    End: rows.at(-1),
    ArrowLeft: rows.slice(0, index + 1).findLast((row) => Number(row.ariaLevel) <= parentLevel),
  };
  if (event.key in targets) event.preventDefault();
  targets[event.key]?.focus();
}
