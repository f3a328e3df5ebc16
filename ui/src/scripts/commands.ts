import type { ScriptKind } from "../api/generated";
import { appKey, type Command, defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";
import { isWorkable } from "../tasks/status";
import { currentStatus } from "../worktree/status";
import { openPort, runScript, startAgentAnyway } from "./actions";

const running =
  (kind: ScriptKind): Command["action"] =>
  ({ task }) =>
    isWorkable(task) && (() => runScript(task, kind));

export const SCRIPT_COMMANDS = defineCommands({
  "script.run": {
    name: "Start the run script",
    group: "Tasks",
    keys: appKey("F5"),
    action: running("run"),
  },
  "script.check": { name: "Run the checks", group: "Tasks", action: running("check") },
  "script.setup": { name: "Run the setup", group: "Tasks", action: running("setup") },
  "script.start_agent": {
    name: "Start the agent without waiting for the setup",
    group: "Tasks",
    action: ({ task }) =>
      isWorkable(task) && task.setup?.agent_waits && (() => startAgentAnyway(task)),
  },
  "script.show": {
    name: "Show or approve the scripts",
    group: "Tasks",
    action: ({ task }) => isWorkable(task) && (() => openDialog({ kind: "scripts", task })),
  },
  "script.open_port": {
    name: "Open the task's port in the browser",
    group: "Tasks",
    action: ({ task }) => {
      const port = task && currentStatus(task.id)?.ports[0];
      return task && port !== undefined && (() => openPort(port, task));
    },
  },
});
