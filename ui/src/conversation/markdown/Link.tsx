import type { ReactNode, SyntheticEvent } from "react";
import { openUrl } from "../../api/window";
import { addressOf } from "../../terminal/links/target";
import { showFailure } from "../../toasts/show";
import { webAddress } from "./tokens";

/** It has no `href`, so that no click or drag can take the window itself anywhere. */
export function Link({ href, children }: { href: string; children: ReactNode }) {
  const url = webAddress(href);
  if (!url) return <span title={href}>{children}</span>;
  const open = (event: SyntheticEvent) => {
    // An image may be within a link.
    event.stopPropagation();
    openUrl(url).catch((error: unknown) => showFailure("Could not open the link", error));
  };
  return (
    <span
      className="markdown-link"
      role="link"
      tabIndex={0}
      title={addressOf({ url })}
      onClick={open}
      onKeyDown={(event) => event.key === "Enter" && !event.repeat && open(event)}
    >
      {children}
    </span>
  );
}
