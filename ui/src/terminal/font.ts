import type { TerminalSettings } from "../api/generated";
import { useSettings } from "../settings/current";

/** Ahead of the bundled symbols, since theirs are drawn to fit one cell. */
const SYSTEM_FONTS = 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono"';
const FALLBACKS = `"Terminal Blocks", "JetBrains Mono", ${SYSTEM_FONTS}, "Terminal Symbols", "Terminal Symbols 2", monospace`;

export function terminalFont(settings: TerminalSettings = useSettings.getState().terminal) {
  const chosen = settings.font_family?.trim();
  return {
    fontFamily: chosen ? `"${CSS.escape(chosen)}", ${FALLBACKS}` : FALLBACKS,
    fontSize: settings.font_size,
  };
}

/** xterm measures each face once and keeps the result. If one fails, it measures the fallback. */
export async function loadTerminalFont(): Promise<void> {
  await Promise.allSettled(
    ["normal", "bold", "italic", "italic bold"].map((face) =>
      document.fonts.load(`${face} 1em ${FALLBACKS}`, "W█"),
    ),
  );
}
