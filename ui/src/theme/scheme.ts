import { create } from "zustand";
import { useLayout } from "../layout/store";
import type { Scheme } from "./palettes";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function currentScheme(): Scheme {
  const { theme } = useLayout.getState();
  if (theme !== "system") return theme;
  return systemIsDark.matches ? "dark" : "light";
}

/** The scheme in use: the user's choice, or else the system's. */
export const useScheme = create<Scheme>(currentScheme);

export function followTheme(): void {
  const apply = () => {
    document.documentElement.dataset.scheme = currentScheme();
    useScheme.setState(currentScheme(), true);
  };
  apply();
  systemIsDark.addEventListener("change", apply);
  useLayout.subscribe((layout, before) => {
    if (layout.theme !== before.theme) apply();
  });
}
