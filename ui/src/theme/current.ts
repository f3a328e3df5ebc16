import type { ITheme } from "@xterm/xterm";
import { create } from "zustand";
import { changeSettingOrToast, useSettings } from "../settings/current";
import { chromeVariables } from "./chrome";
import { codeVariables } from "./code";
import { terminalTheme } from "./terminal";
import { DEFAULT_THEMES, type Scheme, type Theme, themeNamed } from "./themes";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function wantedScheme(): Scheme {
  const { mode } = useSettings.getState().appearance;
  if (mode !== "system") return mode;
  return systemIsDark.matches ? "dark" : "light";
}

function wantedTheme(): Theme {
  const scheme = wantedScheme();
  return themeNamed(useSettings.getState().appearance[`${scheme}_theme`]) ?? DEFAULT_THEMES[scheme];
}

export const useTheme = create<Theme>(wantedTheme);

/** The colours for xterm. */
export const useTerminalTheme = create<ITheme>(() => terminalTheme(wantedTheme()));

export function followTheme(): void {
  const update = () => useTheme.setState(wantedTheme(), true);
  systemIsDark.addEventListener("change", update);
  useSettings.subscribe(update);
  useTheme.subscribe(paint);
  paint(useTheme.getState());
}

function paint(theme: Theme): void {
  const { dataset, style } = document.documentElement;
  dataset.scheme = theme.scheme;
  const variables = { ...chromeVariables(theme), ...codeVariables(theme) };
  for (const [name, value] of Object.entries(variables)) style.setProperty(name, value);
  useTerminalTheme.setState(terminalTheme(theme), true);
}

/** Shows a theme now. The mode changes only if it would otherwise hide the theme. */
export async function switchToTheme({ name, scheme }: Theme): Promise<void> {
  await changeSettingOrToast(["appearance", `${scheme}_theme`], name);
  if (wantedScheme() !== scheme) await changeSettingOrToast(["appearance", "mode"], scheme);
}
