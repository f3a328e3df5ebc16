import "./cursor-list.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type HTMLAttributes,
  type KeyboardEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useRef,
} from "react";

interface Props<Row> {
  label: string;
  rows: Row[];
  /** A guess, since each row is measured. */
  rowHeight: number;
  /** The id of the row that keys act on. The first, if it is not among them. */
  cursor: string | undefined;
  onCursor: (id: string) => void;
  /** For a click, Enter and Space. */
  onChoose: (row: Row) => void;
  /** Gets each key first, and takes one by returning true. */
  onKey?: (key: string, row: Row) => boolean;
  attributes?: (row: Row) => HTMLAttributes<HTMLElement>;
  children: (row: Row, atCursor: boolean) => ReactNode;
}

/** A virtualised list or tree. It keeps the focus itself, since a row that scrolls away is gone. */
export function CursorList<Row extends { id: string }>(props: Props<Row>) {
  const { label, rows, rowHeight, cursor, onCursor, onChoose, onKey } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const prefix = useId();
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoised on it
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.id ?? index, [rows]),
    estimateSize: () => rowHeight,
    overscan: 6,
    paddingStart: 4,
    paddingEnd: 4,
  });
  const found = useMemo(() => rows.findIndex(({ id }) => id === cursor), [rows, cursor]);
  const at = Math.max(0, found);
  const isListed = found >= 0;
  const reveal = useEffectEvent(() => virtual.scrollToIndex(at));
  // Not for a change in the rows, which would take the list from someone who has scrolled it.
  useEffect(() => {
    if (isListed) reveal();
  }, [cursor, isListed]);

  const choose = (row: Row) => {
    onCursor(row.id);
    onChoose(row);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    const { key, currentTarget } = event;
    const row = rows[at];
    if (!row || event.target !== currentTarget || event.ctrlKey || event.altKey || event.metaKey)
      return;
    const to = stepTo(key, at, rows.length, Math.floor(currentTarget.clientHeight / rowHeight));
    const next = to === undefined ? undefined : rows[to];
    if (onKey?.(key, row)) return event.preventDefault();
    if (next) onCursor(next.id);
    else if (key === "Enter" || key === " ") choose(row);
    else return;
    event.preventDefault();
  };
  return (
    <div
      ref={scroller}
      className="cursor-list"
      role="tree"
      aria-label={label}
      aria-activedescendant={`${prefix}-${at}`}
      tabIndex={0}
      data-default
      onKeyDown={onKeyDown}
    >
      <div role="none" style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, key, start }) => {
          const row = rows[index];
          if (!row) return null;
          const { style, ...attributes } = props.attributes?.(row) ?? {};
          return (
            <div
              key={key}
              ref={virtual.measureElement}
              id={`${prefix}-${index}`}
              role="treeitem"
              aria-selected={index === found}
              data-index={index}
              data-cursor={index === at || undefined}
              style={{ ...style, top: start }}
              onClick={() => choose(row)}
              {...attributes}
            >
              {props.children(row, index === at)}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function stepTo(key: string, at: number, count: number, page: number): number | undefined {
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    End: count,
    Home: -count,
  };
  const step = steps[key];
  return step === undefined ? undefined : Math.min(count - 1, Math.max(0, at + step));
}
