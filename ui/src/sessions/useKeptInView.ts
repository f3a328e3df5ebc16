import { useEffect, useRef } from "react";

/** A ref for a tab, which keeps it scrolled into its strip while it is in front. */
export function useKeptInView(inFront: boolean) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [self, strip] = [element.current, element.current?.parentElement];
    if (!inFront || !self || !strip) return undefined;
    // It reports once at first, and without forcing a layout.
    const observer = new ResizeObserver(() => self.scrollIntoView({ block: "nearest" }));
    observer.observe(self);
    observer.observe(strip);
    return () => observer.disconnect();
  }, [inFront]);
  return element;
}
