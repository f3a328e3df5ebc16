import type { Settings } from "../api/generated";

/** In force until the core has answered. */
export const DEFAULT_SETTINGS: Settings = {
  default_agent: null,
  appearance: { mode: "system", light_theme: "berth-light", dark_theme: "berth-dark" },
  terminal: {
    font_family: null,
    font_size: 13,
    renderer: "auto",
    copy_on_select: false,
    clipboard_writes: true,
    confirm_multiline_paste: true,
    option_as_alt: false,
  },
  keys: {},
  editor: { command: [], in_terminal: false },
  agents: {},
  environment: { allow: [], login_timeout_seconds: 20 },
  tasks: { branch_prefix: "berth/", worktree_folder: null },
  git: { timeout_seconds: 600 },
  stop: { spare: [] },
  core: { idle_exit_seconds: 300 },
};
