import { Dialog as BaseDialog } from "@base-ui/react/dialog";
import type { ReactNode } from "react";
import type { ApiError } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { Modal } from "./Modal";
import { closeDialog } from "./store";

interface Props {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  error?: ApiError | null;
  /** Without it, the dialog only informs. */
  submit?: { label: string; run: () => void; disabled?: boolean };
  /** For one whose leaving calls nothing off. */
  cancelLabel?: string;
  /** Sits at the left of the buttons. */
  aside?: ReactNode;
  onDismiss?: () => void;
  children?: ReactNode;
}

/** A modal form that Escape always leaves. */
export function Dialog(props: Props) {
  const { title, description, wide, error, submit, aside, onDismiss, children } = props;
  const dismiss = () => {
    onDismiss?.();
    closeDialog();
  };
  return (
    <Modal className={wide ? "wide" : ""} onDismiss={dismiss}>
      <form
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
            {props.cancelLabel ?? (submit ? "Cancel" : "Done")}
          </Button>
          {submit && (
            <Button type="submit" variant="primary" data-default disabled={submit.disabled}>
              {submit.label}
            </Button>
          )}
        </footer>
      </form>
    </Modal>
  );
}
