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
}
