import "./button.css";
import { Button as BaseButton } from "@base-ui/react/button";
import { Tooltip } from "@base-ui/react/tooltip";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Shortcut } from "../commands/Shortcut";
import type { CommandId } from "../commands/table";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "plain" | "primary" | "quiet";
}

/** Keeps the focus when it becomes disabled, as while its own work is under way. */
export function Button({ variant = "plain", ...props }: ButtonProps) {
  return <BaseButton focusableWhenDisabled className={`button ${variant}`} {...props} />;
}

interface IconButtonProps extends ComponentProps<"button"> {
  label: string;
  icon: LucideIcon;
  /** The command whose shortcut the tooltip shows. */
  command?: CommandId;
}

export function IconButton({ label, icon: Icon, command, ...props }: IconButtonProps) {
  return (
    <Tooltip.Root disableHoverablePopup>
      <Tooltip.Trigger aria-label={label} {...props} className="icon-button">
        <Icon />
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Positioner className="positioner" side="bottom" sideOffset={6}>
          <Tooltip.Popup className="tooltip raised">
            {label}
            {command && <Shortcut command={command} />}
          </Tooltip.Popup>
        </Tooltip.Positioner>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
