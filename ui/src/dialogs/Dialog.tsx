import "./dialog.css";
import { Dialog as BaseDialog } from "@base-ui/react/dialog";
import type { ReactNode } from "react";
import type { ApiError } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { closeDialog } from "./store";

interface Props {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  error?: ApiError | null;
  /** Without it, the dialog only informs. */
  submit?: { label: string; run: () => void; disabled?: boolean };
  /** Sits at the left of the buttons. */
  aside?: ReactNode;
  onDismiss?: () => void;
  children?: ReactNode;
}

// On mounting: the library waits a frame, in which a fast typist's keys would reach a terminal.
function focusFirst(form: HTMLFormElement | null): void {
  const first = form?.querySelector<HTMLElement>("[data-default]");
  first?.focus();
  if (!(first instanceof HTMLInputElement || first instanceof HTMLTextAreaElement)) return;
  if (first.dataset.default === "append") first.selectionStart = first.value.length;
  else first.select();
}

/**
 * A modal form that Escape always leaves. Its `data-default` control gets the focus, with its text
 * selected unless the attribute says "append".
 */
export function Dialog(props: Props) {
  const { title, description, wide, error, submit, aside, onDismiss, children } = props;
  const dismiss = () => {
    onDismiss?.();
    closeDialog();
  };
  return (
    <BaseDialog.Root open onOpenChange={dismiss}>
      <BaseDialog.Portal>
        <BaseDialog.Backdrop className="backdrop" />
        <BaseDialog.Popup
          className={`dialog raised ${wide ? "wide" : ""}`}
          initialFocus={false}
          finalFocus={false}
        >
          <form
            ref={focusFirst}
            onSubmit={(event) => {
              event.preventDefault();
              if (!submit?.disabled) submit?.run();
            }}
          >
            <div className="dialog-body">
              <header>
                <BaseDialog.Title>{title}</BaseDialog.Title>
                {description && (
                  <BaseDialog.Description className="muted">{description}</BaseDialog.Description>
                )}
              </header>
              {children}
            </div>
            {error && <ErrorNotice error={error} />}
            <footer>
              <div className="grow">{aside}</div>
              <Button data-default={submit ? undefined : true} onClick={dismiss}>
                {submit ? "Cancel" : "Done"}
              </Button>
              {submit && (
                <Button type="submit" variant="primary" data-default disabled={submit.disabled}>
                  {submit.label}
                </Button>
              )}
            </footer>
          </form>
        </BaseDialog.Popup>
      </BaseDialog.Portal>
    </BaseDialog.Root>
  );
}
