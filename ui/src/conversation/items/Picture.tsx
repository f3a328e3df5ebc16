import { ImageOff } from "lucide-react";
import { useEffect, useState } from "react";
import { call } from "../../api/call";
import { toApiError } from "../../api/errors";
import type { ConversationImage } from "../../api/generated";
import { Button } from "../../design/Button";
import { byteSize, sentence } from "../../design/wording";
import { useViewport } from "../useViewport";

/** No SVG, which is a document. */
const SHOWN_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
/** In base64. A larger one waits to be asked for. */
const MOST_UNASKED = 2 * 2 ** 20;

export function Picture({ image }: { image: ConversationImage }) {
  const { mime_type, data } = image;
  const [asked, setAsked] = useState(false);
  if (!SHOWN_TYPES.includes(mime_type)) {
    return <NotShown why={`Berth does not show an image of the type ${mime_type}.`} />;
  }
  if (data.bytes <= MOST_UNASKED || asked) return <Loaded key={data.whole} {...image} />;
  const size = byteSize(Math.floor((data.bytes * 3) / 4));
  return <Button onClick={() => setAsked(true)}>Show an image of {size}</Button>;
}

function Loaded({ mime_type, data: { text, whole }, is_users }: ConversationImage) {
  const { session } = useViewport().feed;
  const [loaded, setLoaded] = useState<string>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    if (whole === null) return undefined;
    const drawn = new AbortController();
    readWhole(session, whole, drawn.signal).then(setLoaded, (thrown: unknown) => {
      if (!drawn.signal.aborted) setFailure(sentence(toApiError(thrown).message));
    });
    return () => drawn.abort();
  }, [session, whole]);
  const base64 = whole === null ? text : loaded;
  if (failure) return <NotShown why={failure} />;
  // The frame is as tall with or without it, so its coming moves no row.
  return (
    <div className="picture">
      {base64 !== undefined && (
        <img
          src={`data:${mime_type};base64,${base64}`}
          alt={is_users ? "Your image" : "The agent's image"}
          draggable={false}
          onError={() => setFailure("The image is damaged.")}
        />
      )}
    </div>
  );
}

async function readWhole(session: string, whole: number, signal: AbortSignal): Promise<string> {
  let all = "";
  for (let from: number | null = 0; from !== null;) {
    signal.throwIfAborted();
    const { text, next }: { text: string; next: number | null } = await call("conversation.text", {
      session,
      whole,
      from,
    });
    [all, from] = [all + text, next];
  }
  return all;
}

function NotShown({ why }: { why: string }) {
  return (
    <p className="item-line muted">
      <ImageOff />
      <span className="truncate">{why}</span>
    </p>
  );
}
