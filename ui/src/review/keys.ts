/** The keys of a diff that has the keyboard. */
export const REVIEW_KEYS = {
  down: { name: "Next line", keys: ["Down", "J"] },
  up: { name: "Previous line", keys: ["Up", "K"] },
  selectDown: { name: "Select downwards", keys: ["Shift+Down", "Shift+J"] },
  selectUp: { name: "Select upwards", keys: ["Shift+Up", "Shift+K"] },
  nextHunk: { name: "Next hunk", keys: ["N"] },
  previousHunk: { name: "Previous hunk", keys: ["P"] },
  nextFile: { name: "Next file", keys: ["]", "Shift+N"] },
  previousFile: { name: "Previous file", keys: ["[", "Shift+P"] },
  left: { name: "Go to the old side, or collapse the file", keys: ["Left"] },
  right: { name: "Go to the new side, or expand the file", keys: ["Right"] },
  enter: { name: "Show hidden lines, edit a comment, or open the line", keys: ["Enter"] },
  open: { name: "Open the line in the editor", keys: ["O"] },
  viewed: { name: "Mark the file as viewed, or not", keys: ["V"] },
  comment: { name: "Comment on the line or the selection", keys: ["C"] },
  stageHunk: { name: "Stage or unstage the hunk", keys: ["S"] },
  stageFile: { name: "Stage or unstage the file", keys: ["Shift+S"] },
  discardHunk: { name: "Discard the hunk", keys: ["Delete"] },
  discardFile: { name: "Discard the file's changes", keys: ["Shift+Delete"] },
};

export type Act = keyof typeof REVIEW_KEYS;
