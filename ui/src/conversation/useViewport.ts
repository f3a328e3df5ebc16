import { createContext, use, useEffect, useState } from "react";
import { useLink } from "../link/store";
import { Feed } from "./feed";
import { useSought } from "./sought";
import { Viewport } from "./viewport";

/** Follows a conversation while mounted. For another session, give the component another `key`. */
export function useNewViewport(session: string): Viewport {
  const [viewport] = useState(() => new Viewport(new Feed(session)));
  const sought = useSought((each) => (each?.session === session ? each : null));
  // First, so that the first page that is read is the one with that item.
  useEffect(() => {
    if (!sought) return;
    viewport.reveal(sought.item);
    useSought.setState(null, true);
  }, [viewport, sought]);
  useEffect(() => {
    const { feed } = viewport;
    feed.start();
    const unsubscribe = useLink.subscribe(({ state }) => state === "connected" && feed.start());
    return () => {
      unsubscribe();
      feed.stop();
    };
  }, [viewport]);
  return viewport;
}

export const ViewportContext = createContext<Viewport | null>(null);

/** For a row. */
export function useViewport(): Viewport {
  const viewport = use(ViewportContext);
  if (!viewport) throw new Error("A row is outside any conversation");
  return viewport;
}
