import { replaceEqualDeep } from "@tanstack/react-query";
import { create } from "zustand";
import type { Arrangement } from "../panes/arrangement";
import { DEFAULT_LAYOUT, type Layout } from "./layout";

export const useLayout = create<Layout>(() => DEFAULT_LAYOUT);

/** A change that changes nothing redraws nothing and saves nothing. */
export function changeLayout(change: Partial<Layout>): void {
  useLayout.setState((layout) => replaceEqualDeep(layout, { ...layout, ...change }), true);
}

export function setProjectCollapsed(project: string, collapsed: boolean): void {
  const others = useLayout.getState().collapsedProjects.filter((id) => id !== project);
  changeLayout({ collapsedProjects: collapsed ? [...others, project] : others });
}

export function setArrangement(task: string, arrangement: Arrangement): void {
  changeLayout({ arrangements: { ...useLayout.getState().arrangements, [task]: arrangement } });
}
