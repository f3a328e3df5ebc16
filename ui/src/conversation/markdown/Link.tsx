import { type ReactNode, type SyntheticEvent, use } from "react";
import { openAddress } from "../../machines/forward";
import { machineOfSession } from "../../machines/whereabouts";
import { addressOf } from "../../terminal/links/target";
import { showFailure } from "../../toasts/show";
import { ViewportContext } from "../useViewport";
import { openFile } from "./openFile";
import { fileAddress, webAddress } from "./tokens";

/** It has no `href`, so that no click or drag can take the window itself anywhere. */
export function Link({ href, children }: { href: string; children: ReactNode }) {
  const url = webAddress(href);
  const session = use(ViewportContext)?.feed.session ?? "";
  const target = url ? { url } : fileAddress(href);
  if (!target) return <span title={href}>{children}</span>;
  const open = (event: SyntheticEvent) => {
    // An image may be within a link.
    event.stopPropagation();
    const opening =
      "url" in target
        ? openAddress(target.url, machineOfSession(session))
        : openFile(session, target);
    opening.catch((error: unknown) => showFailure("Could not open the link", error));
  };
  return (
    <span
      className="markdown-link"
      role="link"
      tabIndex={0}
      title={addressOf(target)}
      onClick={open}
      onKeyDown={(event) => event.key === "Enter" && !event.repeat && open(event)}
    >
      {children}
    </span>
  );
}
