import { REVIEW_KEYS } from "../review/keys";

/** Keys that are not commands, and so cannot be changed. Each is written as in config.toml. */
export const FIXED_KEYS: { group: string; name: string; keys: string[] }[] = [
  { group: "In a terminal", name: "New line in an agent's prompt", keys: ["Shift+Enter"] },
  { group: "In the find bar", name: "Step through the matches", keys: ["Enter", "Shift+Enter"] },
  { group: "In the find bar", name: "Close the bar", keys: ["Escape"] },
  { group: "In the sidebar", name: "Move between rows", keys: ["Up", "Down", "Home", "End"] },
  { group: "In the sidebar", name: "Collapse or expand a project", keys: ["Left", "Right"] },
  { group: "In the sidebar", name: "Open the row", keys: ["Enter", "Space"] },
  { group: "In the sidebar", name: "Rename", keys: ["F2"] },
  { group: "In the sidebar", name: "Close or remove", keys: ["Delete"] },
  { group: "In the sidebar", name: "Back to the terminal", keys: ["Escape"] },
  { group: "In the inbox", name: "Review the request", keys: ["Right"] },
  { group: "In the inbox", name: "Snooze for 15 minutes", keys: ["S"] },
  { group: "In the inbox", name: "Dismiss", keys: ["Delete"] },
  { group: "In an empty prompt", name: "Step through earlier prompts", keys: ["Up", "Down"] },
  { group: "In Agent view", name: "Send or queue the message", keys: ["Enter"] },
  { group: "In Agent view", name: "New line in the message", keys: ["Shift+Enter"] },
  { group: "In Agent view", name: "Complete a command or a file", keys: ["Tab", "Enter"] },
  { group: "In Agent view", name: "Go to a request's answers", keys: ["Shift+Tab"] },
  { group: "In Agent view", name: "Stop the turn", keys: ["Escape"] },
  { group: "Among all agents", name: "Move between them", keys: ["Up", "Down", "Left", "Right"] },
  { group: "Among all agents", name: "First or last", keys: ["Home", "End"] },
  { group: "Among all agents", name: "Go to the agent", keys: ["Enter"] },
  { group: "Among all agents", name: "Go back", keys: ["Escape"] },
  { group: "In the side panel", name: "Back to the pane", keys: ["Escape"] },
  { group: "In the file tree", name: "Collapse or expand a folder", keys: ["Left", "Right"] },
  { group: "In the editor", name: "Save", keys: ["Mod+S"] },
  { group: "In the editor", name: "Find and replace", keys: ["Mod+F"] },
  { group: "In the editor", name: "Undo or redo", keys: ["Mod+Z", "Mod+Shift+Z"] },
  { group: "In the editor", name: "Let the next Tab leave the text", keys: ["Escape"] },
  { group: "In the search", name: "Match case", keys: ["Alt+C"] },
  { group: "In the search", name: "Regular expression", keys: ["Alt+R"] },
  ...Object.values(REVIEW_KEYS).map((key) => ({ group: "In a diff", ...key })),
  { group: "Among the changes", name: "Review the file", keys: ["Enter"] },
  { group: "Among the changes", name: "Stage or unstage", keys: ["S"] },
  { group: "Among the changes", name: "Discard", keys: ["Delete"] },
  { group: "In a comment or a commit message", name: "Save or commit", keys: ["Ctrl+Enter"] },
];

/** What a modifier does to the mouse in a terminal. */
export const GESTURES = [
  { name: "Open a link", mac: "⌘ click", other: "Ctrl+click" },
  { name: "Select while a program has the mouse", mac: "⌥ drag", other: "Shift+drag" },
];
