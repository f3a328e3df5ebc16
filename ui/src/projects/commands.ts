import { appKey, defineCommands } from "../commands/command";
import { openDialog } from "../dialogs/store";

export const PROJECT_COMMANDS = defineCommands({
  "project.add": {
    name: "Add project",
    group: "Projects",
    keys: appKey("O"),
    action: () => () => openDialog({ kind: "add-project" }),
  },
  "project.locate": {
    name: "Locate a moved project",
    group: "Projects",
    action: ({ project }) => project && (() => openDialog({ kind: "locate-project", project })),
  },
  "project.remove": {
    name: "Remove project",
    group: "Projects",
    action: ({ project }) => project && (() => openDialog({ kind: "remove-project", project })),
  },
});
