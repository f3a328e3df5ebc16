import type { ITheme } from "@xterm/xterm";
import type { Palette } from "../api/generated";
import { css } from "./colour";
import type { Theme } from "./themes";

const ANSI_NAMES = [
  "black",
  "red",
  "green",
  "yellow",
  "blue",
  "magenta",
  "cyan",
  "white",
  "brightBlack",
  "brightRed",
  "brightGreen",
  "brightYellow",
  "brightBlue",
  "brightMagenta",
  "brightCyan",
  "brightWhite",
] as const;

/** What hosts tell a program that asks for the colours. */
export function hostPalette({ foreground, background, ansi }: Theme): Palette {
  return { foreground, background, cursor: foreground, ansi };
}

export function terminalTheme(theme: Theme): ITheme {
  const { foreground, background, cursor, ansi } = hostPalette(theme);
  return {
    ...Object.fromEntries(ansi.map((colour, index) => [ANSI_NAMES[index], css(colour)])),
    foreground: css(foreground),
    background: css(background),
    cursor: css(cursor),
    cursorAccent: css(background),
    selectionBackground: css(theme.accent, theme.scheme === "dark" ? 0.3 : 0.2),
  };
}
