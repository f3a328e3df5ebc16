// What the settings page shows, and the palette finds.

import type { Agent, Settings } from "../api/generated";
import { ON_MAC } from "../app/platform";
import type { Option } from "../design/Form";
import { METHODS } from "../landing/methods";
import { MODES } from "../theme/modes";
import type { Scheme } from "../theme/themes";
import { agentFields } from "./agentFields";
import { BUILTIN_FIELDS } from "./builtinFields";
import type { SettingValue, TypedKind } from "./typed";

export const SECTIONS = [
  "Appearance",
  "Terminal",
  "Shortcuts",
  "Editor",
  "Agents",
  "Providers",
  "Berth's agent",
  "Supervision",
  "Child tasks",
  "Notifications",
  "Budgets",
  "Prices",
  "Tasks",
  "Limits",
  "Upkeep",
  "Environment",
  "Advanced",
] as const;

export type Section = (typeof SECTIONS)[number];

export type Control =
  | { kind: TypedKind; placeholder?: string }
  | { kind: "switch" }
  | { kind: "model" }
  | { kind: "rules"; placeholder: string }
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

type Table = Exclude<
  keyof Settings,
  "default_agent" | "keys" | "agents" | "providers" | "prices" | "machines"
>;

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
    ...at("supervision", "stall_seconds"),
    section: "Supervision",
    label: "Stall time",
    hint: "Seconds without progress after which a turn is reported as stalled.",
    control: { kind: "number" },
  },
  {
    ...at("supervision", "continue_after_rate_limit"),
    section: "Supervision",
    label: "Continue after a rate limit",
    hint: "Tell an agent to go on when its limit resets, if it said when that is.",
    control: { kind: "switch" },
  },
  {
    ...at("supervision", "keep_awake"),
    section: "Supervision",
    label: "Keep the machine awake",
    hint: "Hold off sleep while an agent works.",
    control: { kind: "switch" },
  },
  {
    ...at("delegation", "by_default"),
    section: "Child tasks",
    label: "Agents may start child tasks",
    hint: "Unless you say otherwise when you start one.",
    control: { kind: "switch" },
  },
  {
    ...at("delegation", "depth"),
    section: "Child tasks",
    label: "Generations of children",
    hint: "With 1, a child may start none of its own.",
    control: { kind: "number" },
  },
  {
    ...at("delegation", "children"),
    section: "Child tasks",
    label: "Open children",
    hint: "How many may be open below one task of yours, in all generations.",
    control: { kind: "number" },
  },
  {
    ...at("delegation", "child_usd"),
    section: "Child tasks",
    label: "Budget for each child",
    hint: "US dollars in all, with its own descendants.",
    control: { kind: "dollars" },
  },
  {
    ...at("notifications", "desktop"),
    section: "Notifications",
    label: "Desktop notifications",
    hint: "When an agent needs you, unless you are looking at it.",
    control: { kind: "switch" },
  },
  {
    ...at("notifications", "when_done"),
    section: "Notifications",
    label: "Notify when a turn is done",
    hint: "Also when a turn completes with nothing to ask.",
    control: { kind: "switch" },
  },
  {
    ...at("notifications", "command"),
    section: "Notifications",
    label: "Notification command",
    hint: "Also run for each, with `{title}`, `{body}` and `{session}` filled in.",
    control: { kind: "words", placeholder: "my-pager {title} {body}" },
  },
  {
    ...at("budgets", "day_usd"),
    section: "Budgets",
    label: "Budget for a day",
    hint: "US dollars, for all agents together.",
    control: { kind: "dollars", placeholder: "No limit" },
  },
  {
    ...at("budgets", "project_usd"),
    section: "Budgets",
    label: "Budget for each project",
    hint: "US dollars in a calendar month, unless it has a limit of its own.",
    control: { kind: "dollars", placeholder: "No limit" },
  },
  {
    ...at("budgets", "task_usd"),
    section: "Budgets",
    label: "Budget for each task",
    hint: "US dollars in all, unless it has a limit of its own.",
    control: { kind: "dollars", placeholder: "No limit" },
  },
  {
    ...at("budgets", "warn_percent"),
    section: "Budgets",
    label: "Budget warning",
    hint: "The percentage of a limit at which Berth warns, from 1 to 100.",
    control: { kind: "number" },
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
    ...at("tasks", "fetch"),
    section: "Tasks",
    label: "Fetch before a new task",
    hint: "Start from the base's upstream, if that is ahead.",
    control: { kind: "switch" },
  },
  {
    ...at("tasks", "landing"),
    section: "Tasks",
    label: "Landing method",
    hint: "How a task's commits reach its base, unless you choose otherwise.",
    control: { kind: "choice", options: METHODS },
  },
  {
    ...at("limits", "task_memory_mb"),
    section: "Limits",
    label: "Memory for each task",
    hint: "Megabytes. A task that uses more has its sessions stopped.",
    control: { kind: "number", placeholder: "No limit" },
  },
  {
    ...at("limits", "task_processes"),
    section: "Limits",
    label: "Processes for each task",
    hint: "A task that runs more has its sessions stopped.",
    control: { kind: "number", placeholder: "No limit" },
  },
  {
    ...at("limits", "working_tasks"),
    section: "Limits",
    label: "Tasks at work at once",
    hint: "New and resumed tasks queue while this many are at work.",
    control: { kind: "number", placeholder: "No limit" },
  },
  {
    ...at("limits", "free_memory_mb"),
    section: "Limits",
    label: "Memory to keep free",
    hint: "Megabytes. Tasks queue while less is free; with 0, never.",
    control: { kind: "number" },
  },
  {
    ...at("limits", "free_disk_mb"),
    section: "Limits",
    label: "Disk space to keep free",
    hint: "Megabytes, where worktrees are made. Tasks queue while less is free; with 0, never.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "every_hours"),
    section: "Upkeep",
    label: "Upkeep interval",
    hint: "Hours between runs of the jobs that are not hourly.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "removed_days"),
    section: "Upkeep",
    label: "Keep removed worktrees",
    hint: "Days for which a closed task can be restored.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "turn_days"),
    section: "Upkeep",
    label: "Keep turns",
    hint: "Days after their task has closed. In an open task, days for all but the latest.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "turns_kept"),
    section: "Upkeep",
    label: "Latest turns",
    hint: "How many of an open task's turns stay, whatever their age.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "scrollback_days"),
    section: "Upkeep",
    label: "Keep closed sessions",
    hint: "Days for which their output can be read and searched.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "scrollbacks_kept"),
    section: "Upkeep",
    label: "Latest closed sessions",
    hint: "How many stay, whatever their age.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "pasted_days"),
    section: "Upkeep",
    label: "Keep pasted images",
    hint: "Days after they were pasted. Long results of turns are kept as long.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "conversation_mb"),
    section: "Upkeep",
    label: "Conversation size",
    hint: "Megabytes past which one in Agent view loses its oldest items. For new sessions.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "backup_days"),
    section: "Upkeep",
    label: "Keep database backups",
    hint: "Days for a copy from before a migration, or of a damaged database.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "call_days"),
    section: "Upkeep",
    label: "Keep the ids of calls",
    hint: "Days. They keep a call from being counted twice, so an import skips older calls.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "retry_removals"),
    section: "Upkeep",
    label: "Retry failed removals",
    hint: "Also removes orphaned worktrees, but none with uncommitted files or commits of its own.",
    control: { kind: "switch" },
  },
  {
    ...at("upkeep", "log_mb"),
    section: "Upkeep",
    label: "Log size",
    hint: "Megabytes at which a log is rotated. The core's own follows from its next start.",
    control: { kind: "number" },
  },
  {
    ...at("upkeep", "timeout_seconds"),
    section: "Upkeep",
    label: "Upkeep timeout",
    hint: "Seconds that a job may take over each thing that it removes.",
    control: { kind: "number" },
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
    ...at("updates", "check_daily"),
    section: "Advanced",
    label: "Check for updates daily",
    hint: "In a build that updates itself. Nothing is installed unless you ask.",
    control: { kind: "switch" },
  },
  {
    ...at("updates", "release_address"),
    section: "Advanced",
    label: "Release address",
    hint: "Where this release's headless tarballs and SHA256SUMS are, for installing on other machines.",
    control: { kind: "optional", placeholder: "The build's own" },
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

export function allFields(agents: Agent[]): Field[] {
  return [...FIELDS, ...BUILTIN_FIELDS, ...agentFields(agents)];
}
