// What the settings page shows, and the palette finds.

import { missingNote, SHELL } from "../agents/availability";
import type { Agent, Settings } from "../api/generated";
import { ON_MAC } from "../app/platform";
import type { Option } from "../design/Form";
import { MODES } from "../theme/modes";
import type { Scheme } from "../theme/themes";
import type { SettingValue, TypedKind } from "./typed";

export const SECTIONS = [
  "Appearance",
  "Terminal",
  "Shortcuts",
  "Editor",
  "Agents",
  "Tasks",
  "Environment",
  "Advanced",
] as const;

export type Section = (typeof SECTIONS)[number];

export type Control =
  | { kind: TypedKind; placeholder?: string }
  | { kind: "switch" }
  | { kind: "choice"; options: readonly Option[] }
  | { kind: "theme"; scheme: Scheme };

export interface Field {
  /** Its path in config.toml. */
  key: string[];
  section: Section;
  label: string;
  hint: string;
  control: Control;
  read: (settings: Settings) => SettingValue;
}

type Table = Exclude<keyof Settings, "default_agent" | "keys" | "agents">;

function at<Name extends Table>(
  table: Name,
  name: keyof Settings[Name] & string,
): Pick<Field, "key" | "read"> {
  return { key: [table, name], read: (settings) => settings[table][name] as SettingValue };
}

const RENDERERS = [
  { value: "auto", label: "Automatic" },
  { value: "webgl", label: "WebGL" },
  { value: "dom", label: "DOM" },
];

const OPTION_AS_ALT: Field = {
  ...at("terminal", "option_as_alt"),
  section: "Terminal",
  label: "Option is Alt",
  hint: "Option sends Alt to programs instead of typing characters such as å.",
  control: { kind: "switch" },
};

const FIELDS: Field[] = [
  {
    ...at("appearance", "mode"),
    section: "Appearance",
    label: "Mode",
    hint: "Light, dark, or whichever the desktop uses.",
    control: { kind: "choice", options: MODES },
  },
  {
    ...at("appearance", "light_theme"),
    section: "Appearance",
    label: "Light theme",
    hint: "The window's and the terminal's colours in light mode.",
    control: { kind: "theme", scheme: "light" },
  },
  {
    ...at("appearance", "dark_theme"),
    section: "Appearance",
    label: "Dark theme",
    hint: "The window's and the terminal's colours in dark mode.",
    control: { kind: "theme", scheme: "dark" },
  },
  {
    ...at("terminal", "font_family"),
    section: "Terminal",
    label: "Font",
    hint: "An installed monospace font. The bundled one fills its gaps.",
    control: { kind: "optional", placeholder: "JetBrains Mono" },
  },
  {
    ...at("terminal", "font_size"),
    section: "Terminal",
    label: "Font size",
    hint: "In pixels, from 6 to 72.",
    control: { kind: "number" },
  },
  {
    ...at("terminal", "copy_on_select"),
    section: "Terminal",
    label: "Copy on select",
    hint: "Selecting text puts it on the clipboard.",
    control: { kind: "switch" },
  },
  {
    ...at("terminal", "confirm_multiline_paste"),
    section: "Terminal",
    label: "Confirm pasting several lines",
    hint: "Ask first when the program would run them at once.",
    control: { kind: "switch" },
  },
  {
    ...at("terminal", "clipboard_writes"),
    section: "Terminal",
    label: "Programs may copy",
    hint: "Let programs write the clipboard, with OSC 52. None may read it.",
    control: { kind: "switch" },
  },
  ...(ON_MAC ? [OPTION_AS_ALT] : []),
  {
    ...at("terminal", "renderer"),
    section: "Terminal",
    label: "Renderer",
    hint: "WebGL is faster with a graphics card, and DOM without one.",
    control: { kind: "choice", options: RENDERERS },
  },
  {
    ...at("editor", "command"),
    section: "Editor",
    label: "Editor command",
    hint: "Opens a file link, with `{file}`, `{line}` and `{column}` filled in.",
    control: { kind: "words", placeholder: "$VISUAL, $EDITOR or one installed" },
  },
  {
    ...at("editor", "in_terminal"),
    section: "Editor",
    label: "Editor runs in a terminal",
    hint: "Start that command as a session, as vim needs.",
    control: { kind: "switch" },
  },
  {
    ...at("tasks", "branch_prefix"),
    section: "Tasks",
    label: "Branch prefix",
    hint: "Starts the name of each new task's branch.",
    control: { kind: "text" },
  },
  {
    ...at("tasks", "worktree_folder"),
    section: "Tasks",
    label: "Worktree folder",
    hint: "Where new tasks get their worktrees.",
    control: { kind: "optional", placeholder: "In Berth's state folder" },
  },
  {
    ...at("environment", "allow"),
    section: "Environment",
    label: "Allowed variables",
    hint: "More names that new sessions get. `*` is any text, but never matches a secret.",
    control: { kind: "words", placeholder: "DATABASE_URL MYAPP_*" },
  },
  {
    ...at("environment", "login_timeout_seconds"),
    section: "Environment",
    label: "Login shell timeout",
    hint: "Seconds to wait for your login shell's environment.",
    control: { kind: "number" },
  },
  {
    ...at("git", "timeout_seconds"),
    section: "Advanced",
    label: "Git timeout",
    hint: "Seconds that one git command may take, with its hooks.",
    control: { kind: "number" },
  },
  {
    ...at("stop", "spare"),
    section: "Advanced",
    label: "Programs to spare",
    hint: "Left running when their session stops, as ssh-agent and tmux are.",
    control: { kind: "words", placeholder: 'postgres "emacs --daemon*"' },
  },
  {
    ...at("core", "idle_exit_seconds"),
    section: "Advanced",
    label: "Idle exit",
    hint: "Seconds that Berth stays in the background with no session or window.",
    control: { kind: "number" },
  },
];

function defaultAgentField(agents: Agent[]): Field {
  const options = agents.map((agent) => ({
    value: agent.name,
    label: agent.label,
    note: missingNote(agent),
  }));
  return {
    key: ["default_agent"],
    read: (settings) => settings.default_agent,
    section: "Agents",
    label: "Default agent",
    hint: "For a new task that names none.",
    control: { kind: "choice", options: [{ value: "", label: "The first installed" }, ...options] },
  };
}

function argumentsField({ name, label }: Agent): Field {
  return {
    key: ["agents", name, "args"],
    read: ({ agents }) => agents[name]?.args ?? [],
    section: "Agents",
    label: `${label} arguments`,
    hint: "Added each time that it starts.",
    control: { kind: "words" },
  };
}

export function allFields(agents: Agent[]): Field[] {
  const profiles = agents.filter(({ name }) => name !== SHELL);
  return [...FIELDS, defaultAgentField(agents), ...profiles.map(argumentsField)];
}
