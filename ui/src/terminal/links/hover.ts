import { WebLinksAddon } from "@xterm/addon-web-links";
import { ON_MAC } from "../../app/platform";
import type { TerminalView } from "../view";
import { FileLinks } from "./files";
import { openTarget, type Target, targetOfUrl } from "./target";

/** Reports the link under the pointer, and opens it on Ctrl+click, or Cmd+click on macOS. */
export function watchLinks(view: TerminalView, onHover: (target?: Target) => void): void {
  const { xterm, container, lifetime } = view;
  let hovered: Target | undefined;
  const hover = (target?: Target) => onHover((hovered = target));
  // xterm would activate a link only after telling the program of the click.
  const common = { activate: () => {}, leave: () => hover() };
  const forUrls = { ...common, hover: (_: MouseEvent, url: string) => hover(targetOfUrl(url)) };

  xterm.options.linkHandler = { ...forUrls, allowNonHttpProtocols: true };
  const urls = new WebLinksAddon(common.activate, forUrls);
  xterm.loadAddon(urls);
  const files = new FileLinks(view, (target) => ({ ...common, hover: () => hover(target) }));
  lifetime.own(urls, xterm.registerLinkProvider(files));

  const open = (event: MouseEvent) => {
    if (!hovered || event.button !== 0 || !(ON_MAC ? event.metaKey : event.ctrlKey)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    void openTarget(view.session, hovered);
  };
  container.addEventListener("mousedown", open, { capture: true, signal: lifetime.signal });
  hoverAgainAfterSnapshots(view);
}

/** xterm keeps the links of a row until the pointer leaves it, even if a snapshot replaces it. */
function hoverAgainAfterSnapshots({ xterm, container, state, lifetime }: TerminalView): void {
  let pointer: MouseEvent | undefined;
  const hoverAgain = ({ clientX, clientY: y }: MouseEvent) => {
    // These do not bubble, so the program is not told of them.
    for (const clientY of [0, innerHeight, y]) {
      xterm.screenElement?.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY }));
    }
  };
  const follow = (event: MouseEvent) => {
    if (!pointer) hoverAgain(event);
    pointer = event;
  };
  const { signal } = lifetime;
  container.addEventListener("mousemove", follow, { signal });
  container.addEventListener("mouseleave", () => (pointer = undefined), { signal });
  state.subscribe(({ hostSize }, before) => {
    if (pointer && hostSize !== before.hostSize) hoverAgain(pointer);
  });
  lifetime.defer(() => xterm.screenElement?.dispatchEvent(new MouseEvent("mouseleave")));
}
