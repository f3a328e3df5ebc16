import { create } from "zustand";
import type { Layout } from "../layout/layout";
import { changeLayout, useLayout } from "../layout/store";
import type { Area } from "../panes/geometry";
import { focusPane } from "../workspace/focus";
import { fitSide, type SideTab } from "./shape";

interface Side {
  /** What the panel and the panes share. */
  floor: Area;
  /** The width during a drag. It is saved when that ends. */
  dragged?: number;
  /** With no room beside the panes, it can lie over them for a while. */
  floating: boolean;
  /** The user has asked for the keyboard to go there. */
  wantsFocus: boolean;
}

export const useSide = create<Side>(() => ({
  floor: { width: 0, height: 0 },
  floating: false,
  wantsFocus: false,
}));

type Saved = Pick<Layout, "sideOpen" | "sideWidth">;

/** What it takes from the panes. */
export function dockedWidth({ floor, dragged }: Side, { sideOpen, sideWidth }: Saved): number {
  return sideOpen ? fitSide(dragged ?? sideWidth, floor.width) : 0;
}

export function useDockedWidth(): number {
  const sideOpen = useLayout((layout) => layout.sideOpen);
  const sideWidth = useLayout((layout) => layout.sideWidth);
  return useSide((side) => dockedWidth(side, { sideOpen, sideWidth }));
}

const canDock = () => fitSide(useLayout.getState().sideWidth, useSide.getState().floor.width) > 0;

/** Opens the panel and gives it the keyboard. */
export function showSide(tab: SideTab = useLayout.getState().sideTab, { focus = true } = {}): void {
  changeLayout(canDock() ? { sideTab: tab, sideOpen: true } : { sideTab: tab });
  useSide.setState({ floating: !canDock(), wantsFocus: focus });
}

export function hideSide(): void {
  if (canDock()) changeLayout({ sideOpen: false });
  foldSide();
  focusPane();
}

/** Takes it off the panes, if it lies over them. */
export function foldSide(): void {
  if (useSide.getState().floating) useSide.setState({ floating: false });
}

export function toggleSide(): void {
  const side = useSide.getState();
  if (side.floating || dockedWidth(side, useLayout.getState()) > 0) hideSide();
  else showSide();
}
