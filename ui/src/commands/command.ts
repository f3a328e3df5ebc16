import type { Place } from "../workspace/place";

export const GROUPS = [
  "General",
  "Projects",
  "Machines",
  "Tasks",
  "Agents",
  "Files",
  "Review",
  "Sessions",
  "Panes",
  "Navigation",
  "Terminal",
] as const;

export interface DefaultKeys {
  mac: string[];
  /** Linux and Windows. */
  other: string[];
}

export interface Command {
  name: string;
  group: (typeof GROUPS)[number];
  keys?: DefaultKeys;
  /** A held key runs it again. Not for what closes or starts something. */
  repeats?: boolean;
  /**
   * Its shortcut works only while a terminal has the focus, be that in a dialog. Elsewhere the key
   * is left to the page, as Cmd+C is to a text field.
   */
  inTerminal?: boolean;
  /** What it would do at `place`, or nothing if it does not apply there. Must not act itself. */
  action: (place: Place) => (() => unknown) | undefined | false;
}

/** Ids are written in config.toml, so they never change. */
export function defineCommands<Id extends string>(
  commands: Record<Id, Command>,
): Record<Id, Command> {
  return commands;
}

/** With Cmd on macOS and Ctrl+Shift elsewhere: terminal programs use neither. */
export function appKey(key: string): DefaultKeys {
  return { mac: [`Cmd+${key}`], other: [`Ctrl+Shift+${key}`] };
}
