import type { ITheme } from "@xterm/xterm";
import type { Palette } from "../api/generated";

export type Scheme = "light" | "dark";

/** Each background is also `--surface` in design/tokens.css. */
export const PALETTES: Record<Scheme, Palette> = {
  light: {
    foreground: 0x1f2733,
    background: 0xffffff,
    cursor: 0x1f2733,
    ansi: [
      0x1f2733, 0xc5303e, 0x187a45, 0x8f6400, 0x1f62c9, 0x8a46c4, 0x0e7884, 0x7d8796, 0x5d6878,
      0xd9434f, 0x1f8f52, 0xa67400, 0x3579e0, 0x9e5cd8, 0x138c99, 0x98a1af,
    ],
  },
  dark: {
    foreground: 0xd9dfe8,
    background: 0x11151c,
    cursor: 0xd9dfe8,
    ansi: [
      0x272e3a, 0xf0757f, 0x72d09a, 0xe6c173, 0x72aef8, 0xc79bf2, 0x5fd4c4, 0xc3cad6, 0x707b8d,
      0xff969d, 0x94e3b4, 0xf4d694, 0x99c5ff, 0xdab8fb, 0x8de6da, 0xf6f9fd,
    ],
  },
};

const SELECTION: Record<Scheme, string> = { light: "#1f62c933", dark: "#72aef84d" };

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

const hex = (colour: number) => `#${colour.toString(16).padStart(6, "0")}`;

export function terminalTheme(scheme: Scheme): ITheme {
  const { foreground, background, cursor, ansi } = PALETTES[scheme];
  return {
    ...Object.fromEntries(ansi.map((colour, index) => [ANSI_NAMES[index], hex(colour)])),
    foreground: hex(foreground),
    background: hex(background),
    cursor: hex(cursor),
    cursorAccent: hex(background),
    selectionBackground: SELECTION[scheme],
  };
}
