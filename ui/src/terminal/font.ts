export const TERMINAL_FONT = {
  fontFamily:
    '"JetBrains Mono Variable", ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace',
  fontSize: 13,
};

/** xterm measures its cell once, on opening. If the font fails, it measures the fallback. */
export async function loadTerminalFont(): Promise<void> {
  await Promise.allSettled([
    document.fonts.load(`${TERMINAL_FONT.fontSize}px ${TERMINAL_FONT.fontFamily}`),
  ]);
}
