import { describe, expect, test } from "vitest";
import { DEFAULT_SETTINGS } from "../api/generated";
import { chromeColours } from "./chrome";
import { diffGrounds, syntaxColours } from "./code";
import { BLACK, contrast, WHITE } from "./colour";
import { themeProblems } from "./problems";
import { THEMES } from "./themes";

test("contrast is WCAG's", () => {
  expect(contrast(BLACK, WHITE)).toBeCloseTo(21);
  expect(contrast(WHITE, 0x767676)).toBeCloseTo(4.54, 2);
});

test("the default themes exist, and an unknown one is reported", () => {
  expect(themeProblems(DEFAULT_SETTINGS.appearance)).toEqual([]);
  const [{ message, remedy }] = themeProblems({ ...DEFAULT_SETTINGS.appearance, dark_theme: "x" });
  expect(message).toContain("Berth Dark is used");
  expect(remedy).toContain("`ember`");
});

describe.each(THEMES)("$name", (theme) => {
  const least = theme.highContrast ? 7 : 4.5;
  const chrome = chromeColours(theme);

  test("all text in the window is legible on every surface", () => {
    const texts = ["text", "text-muted", "text-faint", "accent", "success", "warning", "danger"];
    for (const ground of ["surface", "panel", "raised", "field"]) {
      const weak = texts.filter((text) => contrast(chrome[text], chrome[ground]) < least);
      expect(weak, `on ${ground}`).toEqual([]);
    }
    expect(contrast(WHITE, chrome["accent-fill"])).toBeGreaterThanOrEqual(least);
  });

  test("code is legible on plain, added and removed lines and words", () => {
    const grounds = diffGrounds(theme);
    const colours = Object.values(syntaxColours(theme));
    const weakest = (ground) => Math.min(...colours.map((colour) => contrast(colour, ground)));
    for (const ground of [theme.background, ...Object.values(grounds)])
      expect(weakest(ground)).toBeGreaterThanOrEqual(least);
  });

  test("the terminal's colours are legible on its background", () => {
    const { ansi, foreground, background } = theme;
    const weaker = (ratio, indexes) =>
      indexes.filter((index) => contrast(ansi[index], background) < ratio);
    expect(ansi).toHaveLength(16);
    expect(contrast(foreground, background)).toBeGreaterThan(7);
    expect(weaker(least, [1, 2, 3, 4, 5, 6])).toEqual([]);
    expect(weaker(theme.highContrast ? 4.5 : 3, [7, 8, 9, 10, 11, 12, 13, 14])).toEqual([]);
  });
});
