import "./sheet.css";
import {
  type KeyboardEvent,
  type MouseEvent,
  type RefObject,
  useLayoutEffect,
  useSyncExternalStore,
} from "react";
import { readPress } from "../../commands/presses";
import { shortcutText } from "../../commands/shortcuts";
import { act, type Review } from "../acts";
import { type Act, REVIEW_KEYS } from "../keys";
import { SectionView } from "./SectionView";
import type { Sheet } from "./sheet";

interface Props {
  sheet: Sheet;
  /** Without it the diff is only read. */
  review?: Review;
  ref: RefObject<HTMLDivElement | null>;
}

export function SheetView({ sheet, review, ref }: Props) {
  const version = useSyncExternalStore(sheet.subscribe, sheet.version);
  useLayoutEffect(() => attach(sheet, ref.current), [sheet, ref]);
  useLayoutEffect(() => {
    // A later change is about to be drawn.
    if (version !== sheet.version() || !ref.current) return;
    sheet.placePort();
    measure(sheet, ref.current);
  }, [sheet, ref, version]);
  const onKeyDown = (event: KeyboardEvent) => {
    const name = actFor(event);
    if (!name) return;
    event.preventDefault();
    // Only moves repeat.
    if (!event.repeat || MOVES.test(name)) act(name, sheet, review);
  };
  return (
    <div
      ref={ref}
      className="diff"
      role="group"
      aria-label="Diff"
      tabIndex={0}
      data-side={sheet.cursor?.side}
      data-reviewing={review ? "" : undefined}
      onScroll={() => sheet.scrolled()}
      onKeyDown={onKeyDown}
      onMouseDown={keepKeyboard}
    >
      <div style={{ height: sheet.height }}>
        {sheet.drawn.map((drawn) => (
          <SectionView key={drawn.section.file.path} sheet={sheet} review={review} {...drawn} />
        ))}
      </div>
    </div>
  );
}

function attach(sheet: Sheet, port: HTMLElement | null) {
  if (!port) return undefined;
  sheet.attach(port);
  const observer = new ResizeObserver(() => sheet.resized());
  observer.observe(port);
  return () => {
    observer.disconnect();
    sheet.attach(undefined);
  };
}

/** Corrects the heights that were guessed, before they are painted. */
function measure(sheet: Sheet, port: HTMLElement): void {
  const heights = [...port.querySelectorAll<HTMLElement>("[data-row]")].map(
    (row) => row.offsetHeight,
  );
  sheet.measure(heights);
}

const MOVES = /^(?:down|up|select|next|previous)/;

function actFor({ target, currentTarget, nativeEvent }: KeyboardEvent): Act | undefined {
  if (target !== currentTarget) return undefined;
  const pressed = readPress(nativeEvent).map((shortcut) => shortcutText(shortcut));
  const names = Object.keys(REVIEW_KEYS) as Act[];
  return names.find((name) => REVIEW_KEYS[name].keys.some((key) => pressed.includes(key)));
}

/** A button may scroll away or go with its row, and would take the keyboard with it. */
function keepKeyboard(event: MouseEvent<HTMLElement>): void {
  if (!(event.target instanceof Element) || !event.target.closest("button, .diff-number")) return;
  event.preventDefault();
  event.currentTarget.focus({ preventScroll: true });
}
