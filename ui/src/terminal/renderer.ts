import type { WebglAddon } from "@xterm/addon-webgl";
import type { Terminal } from "@xterm/xterm";
import { serially } from "../api/serially";
import { useSettings } from "../settings/current";
import type { Lifetime } from "./lifetime";
import { ON_LINUX } from "../app/platform";

/** After this many lost contexts, each soon after the last, a terminal stays with the DOM. */
const MOST_LOSSES = 3;
const SOON_MS = 5 * 60_000;

/** Without a GPU the DOM is twice as fast, and WebKitGTK hides whether there is one. */
function wantsWebgl(): boolean {
  const { renderer } = useSettings.getState().terminal;
  return renderer === "webgl" || (renderer === "auto" && !ON_LINUX);
}

/** Draws with WebGL while the settings ask for it. The DOM takes over whenever that fails. */
export function followRendererSetting(xterm: Terminal, lifetime: Lifetime): void {
  let webgl: WebglAddon | undefined;
  let losses = 0;
  let lostAt = 0;

  const drop = () => {
    webgl?.dispose();
    webgl = undefined;
  };
  const update = serially(async () => {
    if (!wantsWebgl() || losses >= MOST_LOSSES) return drop();
    if (webgl) return;
    try {
      const { WebglAddon } = await import("@xterm/addon-webgl");
      if (lifetime.ended) return;
      webgl = new WebglAddon();
      xterm.loadAddon(webgl);
    } catch (error) {
      console.warn("WebGL is not available, so the terminal is drawn with the DOM", error);
      losses = MOST_LOSSES;
      drop();
    }
  });
  // The addon's own event comes after three seconds of a blank pane.
  const replaceContext = (event: Event) => {
    event.stopPropagation();
    losses = performance.now() - lostAt < SOON_MS ? losses + 1 : 1;
    lostAt = performance.now();
    drop();
    update();
  };

  const { signal } = lifetime;
  xterm.element?.addEventListener("webglcontextlost", replaceContext, { capture: true, signal });
  lifetime.defer(useSettings.subscribe(update));
  update();
}
