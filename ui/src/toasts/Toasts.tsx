import "./toasts.css";
import { Toast } from "@base-ui/react/toast";
import {
  CircleAlert,
  CircleCheck,
  Hourglass,
  type LucideIcon,
  TriangleAlert,
  X,
} from "lucide-react";
import type { CSSProperties } from "react";
import { useDockedWidth } from "../side/store";
import { toasts } from "./show";

const ICONS: Record<string, LucideIcon> = {
  pending: Hourglass,
  warning: TriangleAlert,
  danger: CircleAlert,
};

export function Toasts() {
  const clearance: CSSProperties & Record<`--${string}`, string> = {
    "--side-width": `${useDockedWidth()}px`,
  };
  return (
    <Toast.Provider toastManager={toasts} limit={4}>
      <Toast.Portal>
        <Toast.Viewport className="toasts" style={clearance}>
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function ToastList() {
  return Toast.useToastManager().toasts.map((toast) => {
    const Icon = ICONS[toast.type ?? ""] ?? CircleCheck;
    return (
      <Toast.Root
        key={toast.id}
        toast={toast}
        role={toast.type === "danger" ? "alert" : "status"}
        aria-modal={undefined}
        className="toast raised"
        swipeDirection={[]}
      >
        <Icon className="toast-icon" />
        <div className="toast-text">
          <Toast.Title />
          <Toast.Description className="selectable" />
          <Toast.Action className="button" />
        </div>
        <Toast.Close
          className="icon-button"
          aria-label="Dismiss"
          aria-hidden={false}
          // The keyboard stays where it is, instead of going with the toast.
          onMouseDown={(press) => press.preventDefault()}
        >
          <X />
        </Toast.Close>
      </Toast.Root>
    );
  });
}
