import { copyText } from "../design/clipboard";
import { showToast } from "../toasts/show";

/** Another machine does not get to choose what is pasted next on this one. */
export function offerToCopy(machine: string, text: string): void {
  showToast({
    id: "remote-copy",
    title: `A program on ${machine} has text for the clipboard`,
    action: { label: "Copy", run: () => void copyText(text) },
  });
}
