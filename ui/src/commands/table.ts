import { ACTIVITY_COMMANDS } from "../activity/commands";
import { APP_COMMANDS } from "../app/commands";
import { FILE_COMMANDS } from "../files/commands";
import { GRID_COMMANDS } from "../grid/commands";
import { HEALTH_COMMANDS } from "../health/commands";
import { INBOX_COMMANDS } from "../inbox/commands";
import { LANDING_COMMANDS } from "../landing/commands";
import { LAUNCH_COMMANDS } from "../launches/commands";
import { MACHINE_COMMANDS } from "../machines/commands";
import { PANE_COMMANDS } from "../panes/commands";
import { PROJECT_COMMANDS } from "../projects/commands";
import { PROMPT_COMMANDS } from "../prompts/commands";
import { REVIEW_COMMANDS } from "../review/commands";
import { SCRIPT_COMMANDS } from "../scripts/commands";
import { SESSION_COMMANDS } from "../sessions/commands";
import { SETTINGS_COMMANDS } from "../settings/commands";
import { SIDE_COMMANDS } from "../side/commands";
import { TASK_COMMANDS } from "../tasks/commands";
import { TERMINAL_COMMANDS } from "../terminal/commands";
import { TURN_COMMANDS } from "../turns/commands";
import { UPDATE_COMMANDS } from "../updates/commands";
import { USAGE_COMMANDS } from "../usage/commands";
import { WORKSPACE_COMMANDS } from "../workspace/commands";

/** Every command. Each feature declares its own. */
export const COMMANDS = {
  ...APP_COMMANDS,
  ...SETTINGS_COMMANDS,
  ...PROJECT_COMMANDS,
  ...MACHINE_COMMANDS,
  ...TASK_COMMANDS,
  ...LANDING_COMMANDS,
  ...SCRIPT_COMMANDS,
  ...USAGE_COMMANDS,
  ...HEALTH_COMMANDS,
  ...UPDATE_COMMANDS,
  ...INBOX_COMMANDS,
  ...PROMPT_COMMANDS,
  ...ACTIVITY_COMMANDS,
  ...REVIEW_COMMANDS,
  ...SESSION_COMMANDS,
  ...LAUNCH_COMMANDS,
  ...PANE_COMMANDS,
  ...GRID_COMMANDS,
  ...WORKSPACE_COMMANDS,
  ...SIDE_COMMANDS,
  ...TURN_COMMANDS,
  ...FILE_COMMANDS,
  ...TERMINAL_COMMANDS,
};

export type CommandId = keyof typeof COMMANDS;
