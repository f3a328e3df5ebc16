/** Ahead of the bundled symbols, since theirs are drawn to fit one cell. */
const SYSTEM_FONTS = 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono"';

export const TERMINAL_FONT = {
  fontFamily: `"JetBrains Mono", ${SYSTEM_FONTS}, "Terminal Symbols", "Terminal Symbols 2", monospace`,
  fontSize: 13,
};

/** xterm measures each face once and keeps the result. If one fails, it measures the fallback. */
export async function loadTerminalFont(): Promise<void> {
  const { fontSize, fontFamily } = TERMINAL_FONT;
  await Promise.allSettled(
    ["normal", "bold", "italic", "italic bold"].map((face) =>
      document.fonts.load(`${face} ${fontSize}px ${fontFamily}`),
    ),
  );
}
