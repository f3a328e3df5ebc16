import type { Colour } from "./colour";

export type Scheme = "light" | "dark";

/** The terminal's colours and an accent. The rest of the window is derived from them. */
export interface Theme {
  /** As in config.toml. */
  name: string;
  label: string;
  scheme: Scheme;
  highContrast?: boolean;
  background: Colour;
  foreground: Colour;
  accent: Colour;
  /** Black, red, green, yellow, blue, magenta, cyan and white, then their bright forms. */
  ansi: [Colour, Colour, Colour, Colour, ...Colour[]];
}

export const DEFAULT_THEMES: Record<Scheme, Theme> = {
  light: {
    name: "berth-light",
    label: "Berth Light",
    scheme: "light",
    background: 0xffffff,
    foreground: 0x1f2733,
    accent: 0x1f62c9,
    ansi: [
      0x1f2733, 0xc5303e, 0x187a45, 0x8f6400, 0x1f62c9, 0x8a46c4, 0x0e7884, 0x7d8796, 0x5d6878,
      0xd9434f, 0x1f8f52, 0xa67400, 0x3579e0, 0x9e5cd8, 0x138c99, 0x98a1af,
    ],
  },
  dark: {
    name: "berth-dark",
    label: "Berth Dark",
    scheme: "dark",
    background: 0x11151c,
    foreground: 0xd9dfe8,
    accent: 0x72aef8,
    ansi: [
      0x272e3a, 0xf0757f, 0x72d09a, 0xe6c173, 0x72aef8, 0xc79bf2, 0x5fd4c4, 0xc3cad6, 0x707b8d,
      0xff969d, 0x94e3b4, 0xf4d694, 0x99c5ff, 0xdab8fb, 0x8de6da, 0xf6f9fd,
    ],
  },
};

export const THEMES: Theme[] = [
  DEFAULT_THEMES.light,
  DEFAULT_THEMES.dark,
  {
    name: "dune",
    label: "Dune",
    scheme: "light",
    background: 0xfbf5e9,
    foreground: 0x3a2f24,
    accent: 0xa84d16,
    ansi: [
      0x3a2f24, 0xb5342a, 0x4c7019, 0x8a6100, 0x2c6396, 0x94437f, 0x1d736b, 0x8b7e6b, 0x6f6252,
      0xcc4a3a, 0x5f8724, 0xa27400, 0x3f79b0, 0xab5895, 0x2a8a80, 0xa79a85,
    ],
  },
  {
    name: "ember",
    label: "Ember",
    scheme: "dark",
    background: 0x1c1613,
    foreground: 0xeadccb,
    accent: 0xf0a35e,
    ansi: [
      0x372c26, 0xef7b6b, 0xadc272, 0xe9bd62, 0x86b0cf, 0xd898b8, 0x84c5b0, 0xd3c4b2, 0x8a796a,
      0xff9a89, 0xc5d88f, 0xf7d389, 0xa5c8e3, 0xeab4cf, 0xa3dbc8, 0xfcf4e9,
    ],
  },
  {
    name: "mist",
    label: "Mist",
    scheme: "light",
    background: 0xf1f6f8,
    foreground: 0x1b303a,
    accent: 0x0b6b86,
    ansi: [
      0x1b303a, 0xb93550, 0x14724f, 0x80640a, 0x1d5fb4, 0x7449b8, 0x096f80, 0x748993, 0x526873,
      0xd04a66, 0x1c8a61, 0x997810, 0x3476cf, 0x8b60d0, 0x12869a, 0x91a4ad,
    ],
  },
  {
    name: "fjord",
    label: "Fjord",
    scheme: "dark",
    background: 0x0d1c24,
    foreground: 0xcfe3ea,
    accent: 0x5ccbe0,
    ansi: [
      0x203642, 0xf2808f, 0x6fd6ab, 0xdfcd85, 0x74b4f5, 0xb3a4f5, 0x5ccbe0, 0xb7ccd5, 0x66838f,
      0xffa0ab, 0x96e8c5, 0xeee0a6, 0x9ccbff, 0xcbc0ff, 0x8de0ef, 0xf0f9fc,
    ],
  },
  {
    name: "contrast-light",
    label: "High Contrast Light",
    scheme: "light",
    highContrast: true,
    background: 0xffffff,
    foreground: 0x000000,
    accent: 0x0040c0,
    ansi: [
      0x000000, 0xa80016, 0x005e20, 0x6b4c00, 0x0040c0, 0x7d1aa8, 0x005a66, 0x555555, 0x404040,
      0xc4001d, 0x00732a, 0x835e00, 0x0a55e0, 0x9626c7, 0x006e7d, 0x6e6e6e,
    ],
  },
  {
    name: "contrast-dark",
    label: "High Contrast Dark",
    scheme: "dark",
    highContrast: true,
    background: 0x000000,
    foreground: 0xffffff,
    accent: 0x7cc4ff,
    ansi: [
      0x3a3a3a, 0xff8a8a, 0x5df08a, 0xffe14d, 0x7cc4ff, 0xeba3ff, 0x4ff0f0, 0xe6e6e6, 0xa8a8a8,
      0xffb3b3, 0x9cffb9, 0xfff099, 0xb0dbff, 0xf5ccff, 0xa3ffff, 0xffffff,
    ],
  },
];

export const themeNamed = (name: string) => THEMES.find((theme) => theme.name === name);
