// The colours of everything around the terminal, derived from the terminal's own.

import { BLACK, type Colour, css, firstLegible, mix, WHITE } from "./colour";
import type { Theme } from "./themes";

const CONTRAST = {
  normal: { faint: 4.5, muted: 5.6, line: 0.1, strongLine: 0.19, selected: 0.09 },
  high: { faint: 7, muted: 8.5, line: 0.36, strongLine: 0.6, selected: 0.18 },
};

const levels = ({ highContrast }: Theme) => CONTRAST[highContrast ? "high" : "normal"];

/** By CSS variable. */
export function chromeColours(theme: Theme) {
  const { scheme, background, foreground, accent } = theme;
  const [, red, green, yellow] = theme.ansi;
  const { faint, muted, selected } = levels(theme);
  const dark = scheme === "dark";
  // A little accent keeps the greys from going flat.
  const ink = mix(foreground, accent, theme.highContrast ? 0 : 0.2);
  const panel = mix(background, ink, 0.035);
  const raised = dark ? mix(background, ink, 0.07) : background;
  // A selected row is the ground that is nearest to the text.
  const closestGround = mix(dark ? raised : panel, foreground, selected);
  const legible = (colour: Colour) => firstLegible(colour, foreground, closestGround, faint);
  return {
    surface: background,
    panel,
    raised,
    field: dark ? mix(background, ink, 0.015) : background,
    text: foreground,
    "text-muted": firstLegible(background, foreground, closestGround, muted),
    "text-faint": firstLegible(background, foreground, closestGround, faint),
    accent: legible(accent),
    "accent-fill": firstLegible(accent, BLACK, WHITE, faint),
    success: legible(green),
    warning: legible(yellow),
    danger: legible(red),
  };
}

export function chromeVariables(theme: Theme): Record<string, string> {
  const { line, strongLine, selected } = levels(theme);
  const solid = Object.entries(chromeColours(theme));
  return {
    ...Object.fromEntries(solid.map(([name, colour]) => [`--${name}`, css(colour)])),
    "--hover": css(theme.foreground, 0.05),
    "--selected": css(theme.foreground, selected),
    "--line": css(theme.foreground, line),
    "--line-strong": css(theme.foreground, strongLine),
  };
}
