import type { Terminal } from "@xterm/xterm";
import { call } from "../api/call";
import { isLinkDown, toApiError } from "../api/errors";
import type { Size } from "../api/generated";
import { serially } from "../api/serially";
import { showFailure } from "../toasts/show";
import { type Box, sameSize, sizeThatFits } from "./size";
import type { TerminalView } from "./view";

/** Dragging an edge resizes the program once it pauses, since each resize makes it redraw. */
const SETTLE_MS = 40;

/** Keeps a terminal the size of its box. Returns a way to tell the core that size afresh. */
export function fitToContainer(view: TerminalView): () => void {
  const { xterm, state, lifetime } = view;
  /** The size that the host has, or has agreed to take. */
  let agreed: Size | undefined;

  /** A live terminal only asks for a size; it changes when the host says that it has. */
  const fit = serially(async () => {
    const { phase } = state.getState();
    const size = (phase === "live" || phase === "ended") && fittingSize(xterm, box());
    if (!size) return;
    if (phase === "ended") return xterm.resize(size.cols, size.rows);
    if (!sameSize(size, agreed) && (await resizeSession(view.session, size))) agreed = size;
  });
  const fitSoon = lifetime.debounce(SETTLE_MS, fit);

  let laidOut = false;
  const box = watchBox(view, () => {
    if (laidOut) fitSoon();
    else fit();
    laidOut = true;
  });
  // Another viewer may have resized the session while the user was there.
  window.addEventListener("focus", fit, { signal: lifetime.signal });
  let cell = xterm.dimensions?.device.cell;
  const onCellChange = xterm.onDimensionsChange(({ device }) => {
    if (device.cell.width !== cell?.width || device.cell.height !== cell.height) fitSoon();
    cell = device.cell;
  });
  lifetime.own(onCellChange);
  state.subscribe(({ phase, hostSize }, before) => {
    if (hostSize !== before.hostSize) agreed = hostSize;
    if (phase !== before.phase || phase === "ended") fit();
  });
  return () => {
    agreed = undefined;
    fit();
  };
}

/** The container's size as last laid out. Measuring it on demand would restyle the whole page. */
function watchBox(
  { container, lifetime }: TerminalView,
  onChange: () => void,
): () => Box | undefined {
  let box: Box | undefined;
  const observer = new ResizeObserver((entries) => {
    box = entries.at(-1)?.contentRect;
    onChange();
  });
  observer.observe(container);
  lifetime.defer(() => observer.disconnect());
  // A box that is not laid out says nothing about the size that the user wants.
  return () => (box?.width && box.height ? box : undefined);
}

function fittingSize({ dimensions }: Terminal, box: Box | undefined): Size | undefined {
  return box && dimensions?.css.cell.width ? sizeThatFits(box, dimensions.css.cell) : undefined;
}

async function resizeSession(session: string, size: Size): Promise<boolean> {
  try {
    await call("session.resize", { session, size });
    return true;
  } catch (thrown) {
    // An ended session has no size to change, and a core that returns is told again.
    const expected = isLinkDown(thrown) || ["ended", "not_found"].includes(toApiError(thrown).kind);
    if (!expected) showFailure("Could not resize the terminal", thrown);
    return false;
  }
}

/** Shrinks a preview until its session's whole screen fits, and leaves the session's size alone. */
export function scaleToContainer(view: TerminalView): void {
  const { xterm, container, lifetime } = view;
  const scale = () => {
    const [room, cell] = [box(), xterm.dimensions?.css.cell];
    if (!room || !cell) return;
    // xterm's own figure for this lags until it has found itself in view.
    const screen = { width: cell.width * xterm.cols, height: cell.height * xterm.rows };
    const factor = Math.min(1, room.width / screen.width, room.height / screen.height);
    container.style.setProperty("--preview-scale", String(factor));
  };
  const box = watchBox(view, scale);
  lifetime.own(xterm.onDimensionsChange(scale), xterm.onResize(scale));
}
