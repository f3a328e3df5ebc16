import "./dialog.css";
import { Dialog as BaseDialog } from "@base-ui/react/dialog";
import type { CSSProperties, ReactNode } from "react";
import { useClosingKey } from "./useClosingKey";

interface Props {
  className: string;
  /** For one with no title on show. */
  label?: string;
  style?: CSSProperties;
  onDismiss: () => void;
  children: ReactNode;
}

// On mounting: the library waits a frame, in which a fast typist's keys would reach a terminal.
function focusFirst(popup: HTMLElement | null): void {
  if (!popup || popup.contains(document.activeElement)) return;
  const first = popup.querySelector<HTMLElement>("[data-default]") ?? popup;
  first.focus();
  if (!(first instanceof HTMLInputElement || first instanceof HTMLTextAreaElement)) return;
  if (first.dataset.default === "append") first.selectionStart = first.value.length;
  else first.select();
}

/**
 * What every dialog sits in. Its `data-default` control gets the focus, with its text selected
 * unless the attribute says "append".
 */
export function Modal({ className, label, style, onDismiss, children }: Props) {
  useClosingKey();
  return (
    <BaseDialog.Root open onOpenChange={() => onDismiss()}>
      <BaseDialog.Portal>
        <BaseDialog.Backdrop className="backdrop" />
        <BaseDialog.Popup
          ref={focusFirst}
          className={`dialog raised ${className}`}
          style={style}
          aria-label={label}
          initialFocus={false}
          finalFocus={false}
        >
          {children}
        </BaseDialog.Popup>
      </BaseDialog.Portal>
    </BaseDialog.Root>
  );
}
