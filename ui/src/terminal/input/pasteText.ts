// What a paste or a drop becomes before a program gets it.

import { ON_WINDOWS } from "../../app/platform";

const CONTROLS = /[^\P{Cc}\t\n\r]/gu;
const CONTROL_PICTURES = 0x2400;

/** Control characters become visible ones, so that text cannot end a paste or press Ctrl+C. */
export function disarm(text: string): string {
  return text.replace(CONTROLS, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : "\ufffd";
  });
}

/** Without bracketed paste, each line break is an Enter. */
export function pressesEnter(text: string): boolean {
  return /[\r\n]/.test(text);
}

/** As words for the platform's shell, with a space after each. */
export function quotePaths(paths: string[], windows = ON_WINDOWS): string {
  return paths.map((path) => `${windows ? quoteForWindows(path) : quoteForUnix(path)} `).join("");
}

/** Backslashes stay outside the quotes, inside which fish and sh disagree about them. */
function quoteForUnix(path: string): string {
  if (/^[\w@%+:,./-]+$/.test(path)) return path;
  return `'${path.replace(/['\\]/g, "'\\$&'")}'`;
}

/** Double quotes suit cmd and PowerShell both, unless PowerShell would act on something in them. */
function quoteForWindows(path: string): string {
  if (/^[\w:\\./-]+$/.test(path)) return path;
  return /[$`“”„]/.test(path) ? `'${path.replace(/['‘’‚‛]/g, "$&$&")}'` : `"${path}"`;
}
