import type { WindowEvent } from "../api/generated";

export function onFileDrag(_event: Extract<WindowEvent, { type: "dragging" | "dropped" }>): void {}
