// Seeded output of programs that do not exist.
import type { Size } from "./model.ts";

/** Mulberry32. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  between(low: number, high: number): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return low + (((mixed ^ (mixed >>> 14)) >>> 0) % (high - low + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)] as T;
  }

  size(): Size {
    return { cols: this.between(2, 16), rows: this.between(1, 7) };
  }
}

export type Phrase = (random: Random) => string;

const oneOf =
  (...choices: string[]): Phrase =>
  (random) =>
    random.pick(choices);
const words = (list: string) => list.split(" ");
const csi = (list: string) => oneOf(...words(list).map((rest) => `\x1b[${rest}`));
const counted =
  (actions: string): Phrase =>
  (random) =>
    `\x1b[${random.pick(["", 0, 1, 2, 3, 5, 9, 99])}${random.pick(actions.split(""))}`;
const switched =
  (modes: string): Phrase =>
  (random) =>
    `\x1b[${random.pick(words(modes))}${random.pick(["h", "l"])}`;

const TEXT = oneOf("a", "word ", "0123456789", "  ", "a line that is longer than any row");
const UNICODE = oneOf(
  ..."é 日本語 e\u0301\u0323 한 \u1112\u1161\u11ab 😀 🫠 👩‍💻 ⚠️ ─│ x\u00ad".split(" "),
);
const STYLE = csi(
  "m 0m 1m 2m 3m 4m 4:3m 21m 5m 7m 8m 9m 53m 22m 23;24;25m 27;28;29;55m 31m 97m 39m 44m 102m 49m " +
    "38;5;208m 48;5;1m 38;2;1;2;3m 48:2::9:8:7m 4;58;5;9m 4:2;58:2::1:2:3m 59m",
);
const LINK = oneOf(
  "\x1b]8;;https://a.test\x07",
  "\x1b]8;id=1;https://b.test\x1b\\",
  "\x1b]8;;\x07",
);
const NEW_LINE = oneOf("\r\n", "\r\n", "\n", "\r", "\x1bD", "\x1bE", "\x1bM");
const PLACE: Phrase = (random) => `\x1b[${random.between(0, 8)};${random.between(0, 17)}H`;
const MARGINS: Phrase = (random) => `\x1b[${random.between(0, 3)};${random.between(0, 7)}r`;
const TITLE = oneOf(
  "\x1b]0;one\x07",
  "\x1b]2;два 😀\x1b\\",
  "\x1b]2;\x07",
  "\x1b[22;0t",
  "\x1b[23;0t",
);
const INPUT_MODES = switched("?1 ?9 ?25 ?66 ?1000 ?1002 ?1003 ?1004 ?1006 ?1016 ?2004");

/** For these the model does exactly what xterm.js does when it reads the program itself. */
export const COMMON: Phrase[] = [
  ...[TEXT, UNICODE, STYLE, NEW_LINE].flatMap((phrase) => [phrase, phrase, phrase]),
  LINK,
  PLACE,
  MARGINS,
  TITLE,
  INPUT_MODES,
  counted("ABCDEFGIZd`"),
  counted("LMPSTX"),
  switched("4"),
  oneOf("\t", "\b", "\x07", "\x1b=", "\x1b>", "\x1b(0lqk\x1b(B", "\r\x1b[2@", "\r\x1b[1J"),
  csi("K 1K 2K J 2J 3J"),
  oneOf("\x1b[=5;1u", "\x1b[=2;2u", "\x1b[0 q", "\x1b[3 q", "\x1b[6 q"),
];

/** With those for which xterm.js has a fault or a habit of its own, and bytes that make no sense. */
export const ANYTHING: Phrase[] = [
  ...COMMON,
  switched("?1049 ?1049 ?1047 ?47 ?1048"),
  switched("?6 ?7 ?12 ?45 ?2026 20"),
  counted("@JKabeg"),
  oneOf("\u0301", "\u200d", "\ufe0f", "\ufeff", "\u0085"),
  oneOf("\x1b7", "\x1b8", "\x1bH", "\x1b(0", "\x1b(B", "\x1b)0\x0e", "\x0f", "\x1b#8"),
  csi("s u >1u >7u <u !p"),
  (random) => (random.between(0, 9) === 0 ? "\x1bc" : ""),
  csi("c >c 5n 6n ?u ?2004$p >q 18t ?996n"),
  oneOf("\x1b]11;?\x07", "\x1bP$qm\x1b\\", "\x1b_Ga=q\x1b\\", "\x1b]52;c;?\x07"),
  oneOf("\x1b", "\x1b[", "\x1b[1;", "\x1b]0;", "\x18", "\0", "\x7f"),
];

export function output(random: Random, phrases: Phrase[], most: number): string {
  const count = random.between(1, most);
  return Array.from({ length: count }, () => random.pick(phrases)(random)).join("");
}
