import { useLayoutEffect } from "react";
import { consumeKey } from "../workspace/keys";

/** If Enter or Escape is still down when the dialog goes, keeps it from what gets the focus next. */
export function useClosingKey(): void {
  useLayoutEffect(() => {
    const open = new AbortController();
    const options = { capture: true, signal: open.signal };
    let held: KeyboardEvent | undefined;
    const onKeyDown = (event: KeyboardEvent) => {
      // macOS reports no release of a key that was pressed with Cmd.
      held = ["Enter", "Escape"].includes(event.key) && !event.metaKey ? event : undefined;
    };
    const release = () => (held = undefined);
    window.addEventListener("keydown", onKeyDown, options);
    window.addEventListener("keyup", release, options);
    window.addEventListener("blur", release, { signal: open.signal });
    return () => {
      open.abort();
      if (held) consumeKey(held);
    };
  }, []);
}
