// What makes a used xterm as good as new, before a snapshot is written to it.

/** A reset does not do this. */
export const SHOW_CURSOR = "\x1b[?25h";

/** Abandons a half-received sequence first. */
export const RESET = `\x18\x1bc${SHOW_CURSOR}`;

/** A reset does not do this either. It makes xterm restyle, so it is sent only when needed. */
export const RESET_COLOURS = "\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07";
