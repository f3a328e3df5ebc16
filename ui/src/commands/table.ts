interface Command {
  name: string;
  group: "Projects" | "Tasks" | "Sessions" | "Navigation" | "Terminal";
  /** Pressed with Ctrl+Shift, or with Cmd on macOS: terminal programs use neither. */
  key: string;
}

/** Every shortcut. Menus and tooltips read their keys from here. */
export const COMMANDS = {
  "project.add": { name: "Add project", group: "Projects", key: "O" },
  "task.new": { name: "New task", group: "Tasks", key: "N" },
  "task.rename": { name: "Rename task", group: "Tasks", key: "R" },
  "task.close": { name: "Close task", group: "Tasks", key: "X" },
  "session.newShell": { name: "New shell", group: "Sessions", key: "T" },
  "session.rename": { name: "Rename session", group: "Sessions", key: "S" },
  "session.restart": { name: "Restart session", group: "Sessions", key: "Enter" },
  "session.close": { name: "Close session", group: "Sessions", key: "W" },
  "go.nextTask": { name: "Next task", group: "Navigation", key: "J" },
  "go.previousTask": { name: "Previous task", group: "Navigation", key: "K" },
  "go.nextTab": { name: "Next tab", group: "Navigation", key: "]" },
  "go.previousTab": { name: "Previous tab", group: "Navigation", key: "[" },
  "go.sidebar": { name: "Focus the sidebar", group: "Navigation", key: "B" },
  "terminal.copy": { name: "Copy", group: "Terminal", key: "C" },
  "terminal.paste": { name: "Paste", group: "Terminal", key: "V" },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof COMMANDS;
