import headless from "@xterm/headless";

import type { Frame } from "./wire.ts";

export const SIZE = { cols: 100, rows: 30 };

/** The lines that these bytes leave in a terminal. Which bytes draw them is each release's choice. */
export async function linesDrawnBy(output: string | Uint8Array): Promise<string[]> {
  const terminal = new headless.Terminal({ ...SIZE, allowProposedApi: true });
  await new Promise<void>((resolve) => terminal.write(output, resolve));
  const buffer = terminal.buffer.active;
  const lines = Array.from({ length: buffer.length }, (_, row) =>
    (buffer.getLine(row)?.translateToString(true) ?? "").trimEnd(),
  );
  terminal.dispose();
  return lines.filter(Boolean);
}

export function linesOf(frames: Frame[]): Promise<string[]> {
  const bytes = frames.map((frame) => ("bytes" in frame ? frame.bytes : ""));
  return linesDrawnBy(Buffer.from(bytes.join(""), "latin1"));
}
