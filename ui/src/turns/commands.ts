import { type Command, defineCommands } from "../commands/command";
import { askToRevertLast, askToRewind, endTurn } from "./actions";

function inTask(name: string, run: (task: string) => unknown): Command {
  return {
    name,
    group: "Tasks",
    action: ({ task }) => task?.state === "open" && (() => run(task.id)),
  };
}

export const TURN_COMMANDS = defineCommands({
  "turn.end": inTask("End the turn now", endTurn),
  "turn.revert_last": inTask("Revert the last turn", askToRevertLast),
  "turn.restore_beginning": inTask("Restore to the beginning", (task) =>
    askToRewind({ task, turn: 0, how: "restore" }),
  ),
});
