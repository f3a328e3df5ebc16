import type { ITheme } from "@xterm/xterm";
import { create } from "zustand";
import { useSettings } from "../settings/current";
import { type Scheme, terminalTheme } from "./palettes";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function currentScheme(): Scheme {
  const { mode } = useSettings.getState().appearance;
  if (mode !== "system") return mode;
  return systemIsDark.matches ? "dark" : "light";
}

export const useScheme = create<Scheme>(currentScheme);

/** The colours for xterm. */
export const useTerminalTheme = create<ITheme>(() => terminalTheme(currentScheme()));

export function followTheme(): void {
  const apply = () => {
    document.documentElement.dataset.scheme = currentScheme();
    useScheme.setState(currentScheme(), true);
    useTerminalTheme.setState(terminalTheme(currentScheme()), true);
  };
  apply();
  systemIsDark.addEventListener("change", apply);
  useSettings.subscribe(({ appearance }, before) => {
    if (appearance !== before.appearance) apply();
  });
}
