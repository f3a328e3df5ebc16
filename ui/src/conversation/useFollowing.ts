import { useEffect } from "react";
import { useLink } from "../link/store";
import type { Feed } from "./feed";

/** Runs a feed while mounted, and again whenever the core is back. */
export function useFollowing(feed: Feed): void {
  useEffect(() => {
    feed.start();
    const unsubscribe = useLink.subscribe(({ state }) => state === "connected" && feed.start());
    return () => {
      unsubscribe();
      feed.stop();
    };
  }, [feed]);
}
