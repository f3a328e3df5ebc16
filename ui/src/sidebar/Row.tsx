import { type ComponentProps, type KeyboardEvent, useEffect, useLayoutEffect, useRef } from "react";
import { type MenuItem, WithContextMenu } from "../design/Menu";
import { consumeKey } from "../workspace/keys";
import { passFocusOn } from "./focus";

interface Props extends ComponentProps<"div"> {
  level: number;
  selected: boolean;
  menu: MenuItem[];
  onOpen: () => void;
  /** What other keys do on this row, by `KeyboardEvent.key`. */
  keys: Record<string, () => void>;
}

export function Row({ level, selected, menu, onOpen, keys, ...props }: Props) {
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!selected) return undefined;
    // In the frame's own layout, and not in one more before it.
    const frame = requestAnimationFrame(() => row.current?.scrollIntoView({ block: "nearest" }));
    return () => cancelAnimationFrame(frame);
  }, [selected]);
  useLayoutEffect(() => {
    const element = row.current;
    return () => passFocusOn(element);
  }, []);
  const onKeyDown = (event: KeyboardEvent) => {
    const action = { Enter: onOpen, " ": onOpen, ...keys }[event.key];
    if (!action || event.target !== event.currentTarget) return;
    if (action === onOpen) consumeKey(event.nativeEvent);
    event.preventDefault();
    // The row may go, and pass the focus to the next.
    if (!event.repeat) action();
  };
  return (
    <WithContextMenu items={menu}>
      <div
        ref={row}
        className="row"
        role="treeitem"
        aria-level={level}
        aria-selected={selected}
        tabIndex={selected ? 0 : -1}
        onClick={onOpen}
        onKeyDown={onKeyDown}
        {...props}
      />
    </WithContextMenu>
  );
}
