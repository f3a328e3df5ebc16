import { WebLinksAddon } from "@xterm/addon-web-links";
import { ON_MAC } from "../../commands/shortcuts";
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
  xterm.loadAddon(new WebLinksAddon(common.activate, forUrls));
  xterm.registerLinkProvider(
    new FileLinks(view, (target) => ({ ...common, hover: () => hover(target) })),
  );

  const open = (event: MouseEvent) => {
    if (!hovered || event.button !== 0 || !(ON_MAC ? event.metaKey : event.ctrlKey)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    void openTarget(view.session, hovered);
  };
  container.addEventListener("mousedown", open, { capture: true, signal: lifetime.signal });
  hoverAgainAfterSnapshots(view);
}

/** xterm looks for links on the emptied screen, and not again until the pointer changes rows. */
function hoverAgainAfterSnapshots({ xterm, container, state, lifetime }: TerminalView): void {
  let pointer: MouseEvent | undefined;
  const { signal } = lifetime;
  container.addEventListener("mousemove", (event) => (pointer = event), { signal });
  container.addEventListener("mouseleave", () => (pointer = undefined), { signal });
  state.subscribe(({ hostSize }, before) => {
    if (!pointer || hostSize === before.hostSize) return;
    const { clientX } = pointer;
    // These do not bubble, so the program is not told of them.
    for (const clientY of [0, innerHeight, pointer.clientY]) {
      xterm.screenElement?.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY }));
    }
  });
}
