import { ClipboardPaste, Copy, ExternalLink, Link, Search, TextSelect } from "lucide-react";
import { copyText } from "../design/clipboard";
import type { MenuItem } from "../design/Menu";
import type { TerminalControls } from "./controls";
import { copySelection } from "./copy";
import { isForProgram } from "./input/mouse";
import { addressOf, openTarget } from "./links/target";
import type { TerminalView } from "./view";

export function watchRightClicks(view: TerminalView, beforeMenu: () => void): void {
  const decide = (event: MouseEvent) => {
    if (!isForProgram(view.xterm, event)) return beforeMenu();
    event.preventDefault();
    event.stopPropagation();
  };
  const { signal } = view.lifetime;
  view.container.addEventListener("contextmenu", decide, { capture: true, signal });
}

/** What applies at this moment. */
export function menuFor(terminal: TerminalControls | undefined): MenuItem[] {
  const forLink = terminal ? linkItems(terminal) : [];
  const forText = terminal ? textItems(terminal) : [];
  const find: MenuItem = {
    label: "Find",
    icon: Search,
    command: "terminal.find",
    // After the pane has taken the keyboard back from the menu.
    run: () => requestAnimationFrame(() => terminal?.openFind()),
  };
  return [...forLink, ...forText, find].map((item, index) => ({
    ...item,
    startsGroup: index > 0 && index === forLink.length,
  }));
}

function linkItems({ view, overlays }: TerminalControls): MenuItem[] {
  const { link } = overlays.getState();
  if (!link) return [];
  return [
    { label: "Open link", icon: ExternalLink, run: () => openTarget(view.session, link) },
    { label: "Copy link", icon: Link, run: () => copyText(addressOf(link)) },
  ];
}

function textItems(terminal: TerminalControls): MenuItem[] {
  const { view, paster } = terminal;
  const items: (MenuItem | false)[] = [
    view.xterm.hasSelection() && {
      label: "Copy",
      icon: Copy,
      command: "terminal.copy",
      run: () => copySelection(view),
    },
    paster.possible && {
      label: "Paste",
      icon: ClipboardPaste,
      command: "terminal.paste",
      run: () => paster.pasteClipboard(),
    },
    {
      label: "Select all",
      icon: TextSelect,
      command: "terminal.select_all",
      run: () => terminal.selectAll(),
    },
  ];
  return items.filter((item) => item !== false);
}
