import { createContext, use, useEffect, useState } from "react";
import { Feed } from "./feed";
import { useSought } from "./sought";
import { useFollowing } from "./useFollowing";
import { Viewport } from "./viewport";

/** Follows a conversation while mounted. For another session, give the component another `key`. */
export function useNewViewport(session: string): Viewport {
  const [viewport] = useState(() => new Viewport(new Feed(session)));
  const sought = useSought((each) => (each?.session === session ? each : null));
  // First, so that the first page that is read is the one with that item.
  useEffect(() => {
    if (!sought) return;
    viewport.reveal(sought.item, sought.line);
    useSought.setState(null, true);
  }, [viewport, sought]);
  useFollowing(viewport.feed);
  return viewport;
}

export const ViewportContext = createContext<Viewport | null>(null);

/** For a row. */
export function useViewport(): Viewport {
  const viewport = use(ViewportContext);
  if (!viewport) throw new Error("A row is outside any conversation");
  return viewport;
}
