import "./popup.css";
import { ContextMenu } from "@base-ui/react/context-menu";
import { Menu } from "@base-ui/react/menu";
import { Check, type LucideIcon } from "lucide-react";
import { Fragment, type ReactElement, useRef } from "react";
import { Shortcut } from "../commands/Shortcut";
import type { CommandId } from "../commands/table";
import { useDialog } from "../dialogs/store";
import { focusPane } from "../workspace/focus";
import { IconButton } from "./Button";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  run: () => unknown;
  command?: CommandId;
  note?: string;
  checked?: boolean;
  /** Draws a line above it. */
  startsGroup?: boolean;
}

interface MenuButtonProps {
  label: string;
  icon: LucideIcon;
  items: MenuItem[];
  onOpen?: () => void;
}

export function MenuButton({ label, icon, items, onOpen }: MenuButtonProps) {
  return (
    <Menu.Root onOpenChange={(open) => open && onOpen?.()}>
      <Menu.Trigger render={<IconButton label={label} icon={icon} />} />
      <Popup items={items} />
    </Menu.Root>
  );
}

export function WithContextMenu({
  items,
  children,
}: {
  items: MenuItem[];
  children: ReactElement;
}) {
  if (items.length === 0) return children;
  return (
    <ContextMenu.Root>
      <ContextMenu.Trigger render={children} />
      <Popup items={items} />
    </ContextMenu.Root>
  );
}

function Popup({ items }: { items: MenuItem[] }) {
  // After a choice the focus goes back to the work, or to a dialog, and not to the menu's button.
  const chose = useRef(false);
  const choose = (item: MenuItem) => {
    chose.current = true;
    focusPane();
    item.run();
  };
  return (
    <Menu.Portal>
      <Menu.Positioner className="positioner" align="start" sideOffset={4}>
        <Menu.Popup
          className="popup raised"
          onFocus={() => (chose.current = false)}
          finalFocus={() => !chose.current && !useDialog.getState()}
        >
          {items.map((item) => (
            <Fragment key={item.label}>
              {item.startsGroup && <Menu.Separator />}
              <Item item={item} onClick={() => choose(item)} />
            </Fragment>
          ))}
        </Menu.Popup>
      </Menu.Positioner>
    </Menu.Portal>
  );
}

function Item({ item, onClick }: { item: MenuItem; onClick: () => void }) {
  const { label, icon: Icon, command, note, checked } = item;
  const radio = checked === undefined ? {} : { role: "menuitemradio", "aria-checked": checked };
  return (
    <Menu.Item className="popup-item" label={label} onClick={onClick} {...radio}>
      <Icon />
      <span className="grow truncate">{label}</span>
      {note && <small>{note}</small>}
      {command && <Shortcut command={command} />}
      {checked && <Check />}
    </Menu.Item>
  );
}
