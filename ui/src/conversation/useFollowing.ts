import { useEffect } from "react";
import { useLink } from "../link/store";
import { onMachineBack } from "../machines/store";
import { machineOfSession } from "../machines/whereabouts";
import type { Feed } from "./feed";

/** Runs a feed while mounted, and again whenever the core or its machine is back. */
export function useFollowing(feed: Feed): void {
  useEffect(() => {
    feed.start();
    const unsubscribe = useLink.subscribe(({ state }) => state === "connected" && feed.start());
    const stopWaiting = onMachineBack((name) => {
      if (name === machineOfSession(feed.session)) feed.start();
    });
    return () => {
      unsubscribe();
      stopWaiting();
      feed.stop();
    };
  }, [feed]);
}
