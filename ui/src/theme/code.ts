// The colours of code and of diffs, derived from the terminal's own.

import { type Colour, css, firstLegible, mix } from "./colour";
import type { Theme } from "./themes";

/** Solid, so that nothing is blended as a diff scrolls. By CSS variable. */
export function diffGrounds({ scheme, background, ansi: [, red, green] }: Theme) {
  const [line, word] = scheme === "dark" ? [0.1, 0.24] : [0.09, 0.22];
  return {
    "added-line": mix(background, green, line),
    "added-word": mix(background, green, word),
    "removed-line": mix(background, red, line),
    "removed-word": mix(background, red, word),
  };
}

/** By CSS variable. */
export function syntaxColours(theme: Theme) {
  const { background, foreground } = theme;
  const [, red, green, yellow, blue = foreground, magenta = foreground, cyan = foreground] =
    theme.ansi;
  const grounds = diffGrounds(theme);
  const legible = (colour: Colour) =>
    Object.values(grounds).reduce(
      (tried, ground) => firstLegible(tried, foreground, ground, theme.highContrast ? 7 : 4.5),
      colour,
    );
  return {
    "syntax-keyword": legible(magenta),
    "syntax-string": legible(green),
    "syntax-constant": legible(yellow),
    "syntax-function": legible(blue),
    "syntax-type": legible(cyan),
    "syntax-tag": legible(red),
    "syntax-comment": legible(background),
  };
}

export function codeVariables(theme: Theme): Record<string, string> {
  const colours = Object.entries({ ...diffGrounds(theme), ...syntaxColours(theme) });
  return Object.fromEntries(colours.map(([name, colour]) => [`--${name}`, css(colour)]));
}
