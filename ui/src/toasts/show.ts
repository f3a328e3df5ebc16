import { Toast } from "@base-ui/react/toast";
import { createElement } from "react";
import { toApiError } from "../api/errors";
import { Prose } from "../design/Prose";
import { describeError } from "../design/wording";

interface Extras {
  /** A toast replaces the one with the same id. */
  id?: string;
  action?: { label: string; run: () => void };
}

interface Message extends Extras {
  title: string;
  lines?: string[];
  /** Only `info` goes away by itself. */
  tone?: "info" | "pending" | "warning" | "danger";
}

export const toasts = Toast.createToastManager();

const INFO_MS = 6000;
/** Time to read it, think again and reach its button. */
const OFFER_MS = 15_000;
/** Warnings stay until they are dismissed, out of sight behind newer ones. */
const MOST_OPEN = 50;

/** Their ids, the latest last. */
const open = new Set<string>();

export function showToast({ id, title, lines = [], tone = "info", action }: Message): string {
  const lifetime = action ? OFFER_MS : INFO_MS;
  const shown: string = toasts.add({
    id,
    title,
    description: lines.length > 0 && createElement(Prose, { text: lines.join("\n") }),
    type: tone,
    timeout: tone === "info" ? lifetime : 0,
    onClose: () => open.delete(shown),
    actionProps: action && {
      children: action.label,
      onClick: () => {
        dismissToast(shown);
        action.run();
      },
    },
  });
  open.delete(shown);
  open.add(shown);
  [...open].slice(0, -MOST_OPEN).forEach(dismissToast);
  return shown;
}

/** The same failure again replaces its toast, so that a repeating one cannot pile up. */
export function showFailure(title: string, thrown: unknown, extras: Extras = {}): string {
  const lines = describeError(toApiError(thrown));
  return showToast({ id: title, title, lines, tone: "danger", ...extras });
}

export function dismissToast(id: string): void {
  toasts.close(id);
}
