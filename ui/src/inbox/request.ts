const UNSEEN = /[^\P{Cc}\t\n]|[\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Spells out characters that could hide or reorder a part of what is being approved. */
export function reveal(action: string): string {
  return action.replace(UNSEEN, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`);
}

/** Longer than it takes to see a change and hold back a press. */
export const SETTLE_MS = 700;

export interface Press {
  /** When the button or key went down. */
  at: number;
  /** A held key's repeat, or the second click of a double click. */
  repeated: boolean;
}

/** Whether a press can have been meant for a request that has been in its place since `shownAt`. */
export function isAimed(press: Press | undefined, shownAt: number): boolean {
  return press !== undefined && !press.repeated && press.at - shownAt >= SETTLE_MS;
}
