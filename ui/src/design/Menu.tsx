import "./form.css";
import "./popup.css";
import { Menu } from "@base-ui/react/menu";
import { Check, type LucideIcon } from "lucide-react";
import {
  cloneElement,
  createContext,
  type DOMAttributes,
  Fragment,
  memo,
  type MouseEvent,
  type ReactElement,
  use,
  useRef,
  useState,
} from "react";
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
  /** It is on or off, as `checked` says, and leaves the menu open. */
  isSwitch?: boolean;
  /** Draws a line above it. */
  startsGroup?: boolean;
}

interface MenuButtonProps {
  label: string;
  icon: LucideIcon;
  items: MenuItem[];
  onOpen?: () => void;
}

const Items = createContext<MenuItem[]>([]);

/** New items reach only an open menu. Redrawing closed ones would be much of a switch of task. */
export function MenuButton({ items, ...button }: MenuButtonProps) {
  return (
    <Items value={items}>
      <ButtonWithPopup {...button} />
    </Items>
  );
}

const ButtonWithPopup = memo(function ButtonWithPopup(props: Omit<MenuButtonProps, "items">) {
  const { label, icon, onOpen } = props;
  return (
    <Menu.Root onOpenChange={(open) => open && onOpen?.()}>
      <Menu.Trigger render={<IconButton label={label} icon={icon} />} />
      <Popup />
    </Menu.Root>
  );
});

interface ContextMenuProps {
  items: MenuItem[];
  children: ReactElement<DOMAttributes<Element>>;
}

/** The menu exists only while it is open, since every row, tab strip and terminal has one. */
export function WithContextMenu({ items, children }: ContextMenuProps) {
  const [anchor, setAnchor] = useState<Anchor>();
  const onContextMenu = (event: MouseEvent) => {
    if (items.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    const point = new DOMRect(event.clientX, event.clientY);
    setAnchor({ getBoundingClientRect: () => point });
  };
  return (
    <>
      {cloneElement(children, { onContextMenu })}
      {anchor && (
        <Items value={items}>
          <Menu.Root open onOpenChange={() => setAnchor(undefined)}>
            <Popup anchor={anchor} />
          </Menu.Root>
        </Items>
      )}
    </>
  );
}

type Anchor = Pick<Element, "getBoundingClientRect">;

function Popup({ anchor }: { anchor?: Anchor }) {
  // After a choice the focus goes back to the work, or to a dialog, and not to the menu's button.
  const chose = useRef(false);
  const choose = (item: MenuItem) => {
    chose.current = !item.isSwitch;
    if (chose.current) focusPane();
    item.run();
  };
  return (
    <Menu.Portal>
      <Menu.Positioner className="positioner" anchor={anchor} align="start" sideOffset={4}>
        <Menu.Popup
          className="popup raised"
          onFocus={() => (chose.current = false)}
          finalFocus={() => !chose.current && !useDialog.getState()}
        >
          <ItemList onChoose={choose} />
        </Menu.Popup>
      </Menu.Positioner>
    </Menu.Portal>
  );
}

function ItemList({ onChoose }: { onChoose: (item: MenuItem) => void }) {
  return use(Items).map((item) => (
    <Fragment key={item.label}>
      {item.startsGroup && <Menu.Separator />}
      <Item item={item} onClick={() => onChoose(item)} />
    </Fragment>
  ));
}

function Item({ item, onClick }: { item: MenuItem; onClick: () => void }) {
  const { label, icon: Icon, command, note, checked, isSwitch } = item;
  const role = isSwitch ? "menuitemcheckbox" : "menuitemradio";
  const choice = checked === undefined ? {} : { role, "aria-checked": checked };
  return (
    <Menu.Item
      className="popup-item"
      label={label}
      closeOnClick={!isSwitch}
      onClick={onClick}
      {...choice}
    >
      <Icon />
      <span className="grow truncate">{label}</span>
      {note && <small>{note}</small>}
      {command && <Shortcut command={command} />}
      {isSwitch ? (
        <span className="switch" data-checked={checked || undefined}>
          <span />
        </span>
      ) : (
        checked && <Check />
      )}
    </Menu.Item>
  );
}
