// A file that has no lines to show.

import { useState } from "react";
import { Button } from "../../design/Button";
import { ErrorNotice } from "../../design/Notice";
import type { Content } from "./content";
import { describeBody } from "./remarks";

export function Body({ content, onRetry }: { content: Content; onRetry: () => void }) {
  if (content.kind === "text") return null;
  if (content.kind === "failed") {
    return (
      <ErrorNotice banner title="This file could not be read" error={content.error}>
        <Button onClick={onRetry}>Try again</Button>
      </ErrorNotice>
    );
  }
  if (content.kind !== "image")
    return <p className="diff-remark selectable">{describeBody(content)}</p>;
  return (
    <div className="diff-images">
      {content.old && <Picture key={content.old} url={content.old} side="old" />}
      {content.new && <Picture key={`new ${content.new}`} url={content.new} side="new" />}
    </div>
  );
}

function Picture({ url, side }: { url: string; side: "old" | "new" }) {
  const [size, setSize] = useState("");
  const when = side === "old" ? "Before" : "After";
  return (
    <figure data-of={side}>
      <img
        src={url}
        alt={when}
        onLoad={({ currentTarget: image }) =>
          setSize(`${image.naturalWidth} × ${image.naturalHeight}`)
        }
        onError={() => setSize("not a picture that can be drawn")}
      />
      <figcaption>{[when, size].filter(Boolean).join(", ")}</figcaption>
    </figure>
  );
}
