/** `0xRRGGBB`, as hosts take it. */
export type Colour = number;

export const WHITE = 0xffffff;
export const BLACK = 0x000000;

const SHIFTS = [16, 8, 0];
const channel = (colour: Colour, shift: number) => (colour >> shift) & 0xff;

export function css(colour: Colour, opacity = 1): string {
  const alpha =
    opacity < 1
      ? Math.round(opacity * 255)
          .toString(16)
          .padStart(2, "0")
      : "";
  return `#${colour.toString(16).padStart(6, "0")}${alpha}`;
}

/** `from` at 0, `to` at 1. */
export function mix(from: Colour, to: Colour, amount: number): Colour {
  return SHIFTS.reduce((mixed, shift) => {
    const value = channel(from, shift) * (1 - amount) + channel(to, shift) * amount;
    return mixed | (Math.round(value) << shift);
  }, 0);
}

function luminance(colour: Colour): number {
  const linear = (shift: number) => {
    const value = channel(colour, shift) / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  };
  return 0.2126 * linear(16) + 0.7152 * linear(8) + 0.0722 * linear(0);
}

/** The ratio that WCAG defines, from 1 to 21. */
export function contrast(one: Colour, other: Colour): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** The first colour on the way from `from` to `to` that stands out from `ground` by `ratio`. */
export function firstLegible(from: Colour, to: Colour, ground: Colour, ratio: number): Colour {
  for (let percent = 0; percent < 100; percent += 1) {
    const colour = mix(from, to, percent / 100);
    if (contrast(colour, ground) >= ratio) return colour;
  }
  return to;
}
