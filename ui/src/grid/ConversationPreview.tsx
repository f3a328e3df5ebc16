import { memo, useState } from "react";
import { useStore } from "zustand";
import type { ItemBody } from "../api/generated";
import { Feed, type Pace } from "../conversation/feed";
import { useFollowing } from "../conversation/useFollowing";
import { gistOf } from "./gist";

const REST_MS = 250;

/** The rest comes only after a change. A quiet conversation costs one waiting call. */
const GLANCE: Pace = {
  limit: 16,
  rest: async () => {
    await new Promise((resolve) => setTimeout(resolve, REST_MS));
    await new Promise(requestAnimationFrame);
  },
};

/** A conversation's last lines. For another session, give it another `key`. */
export function ConversationPreview({ session }: { session: string }) {
  const [feed] = useState(() => new Feed(session, GLANCE));
  useFollowing(feed);
  const items = useStore(feed.state, ({ held }) => held?.items);
  const error = useStore(feed.state, (state) => state.error);
  return (
    <div className="conversation-preview">
      {items?.map(({ number, body }) => (
        <Gist key={number} body={body} />
      ))}
      {items?.length === 0 && !error && <p className="hint">Nothing has been said yet</p>}
      {error && <p className="hint">Not connected: {error.message}</p>}
    </div>
  );
}

const Gist = memo(function Gist({ body }: { body: ItemBody }) {
  const text = gistOf(body);
  return text && <p data-type={body.type}>{text}</p>;
});
