import { Dialog as BaseDialog } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useCoveringPanes } from "../activity/watching";
import { IconButton } from "../design/Button";
import { Modal } from "./Modal";
import { closeDialog } from "./store";

interface Props {
  title: string;
  /** As wide as the window allows. */
  full?: boolean;
  /** Sits between the title and the close button. */
  tools?: ReactNode;
  onDismiss?: () => void;
  children: ReactNode;
}

/** A page over the workspace, of a fixed size whatever it holds. */
export function LargeDialog({ title, full, tools, onDismiss = closeDialog, children }: Props) {
  useCoveringPanes();
  return (
    <Modal className={full ? "large full" : "large"} onDismiss={onDismiss}>
      <header>
        <BaseDialog.Title className="truncate">{title}</BaseDialog.Title>
        <div className="dialog-tools grow">{tools}</div>
        <IconButton label="Close" icon={X} onClick={() => onDismiss()} />
      </header>
      {children}
    </Modal>
  );
}
