import { FileQuestionMark, FileX } from "lucide-react";
import { useRef, useState } from "react";
import type { Document } from "../api/generated";
import { Button } from "../design/Button";
import { byteSize } from "../design/wording";
import { openInOwnEditor } from "../files/actions";
import { askToCloseView } from "../views/actions";
import { usePaneFocus } from "../workspace/focus";
import { Page } from "../workspace/Page";
import type { FileId } from "./drafts";

export function NotText({
  task,
  path,
  disk,
}: FileId & { disk: Exclude<Document, { kind: "text" }> }) {
  if (disk.kind === "image") return <Picture key={disk.url} url={disk.url} path={path} />;
  if (disk.kind === "missing") {
    return (
      <Page
        mark={<FileX />}
        title="This file is not there"
        lead="It was deleted or moved, or is a link that leads nowhere. If it comes back, it shows here."
      >
        <div className="actions">
          <Button onClick={() => askToCloseView(task, { kind: "file", path })}>Close tab</Button>
        </div>
      </Page>
    );
  }
  const [title, lead] =
    disk.kind === "binary"
      ? ["This file is not text", `It holds ${byteSize(disk.size)} of binary data.`]
      : [
          "This file is too large",
          `It is ${byteSize(disk.size)}, and Berth opens up to ${byteSize(disk.limit)}.`,
        ];
  return (
    <Page mark={<FileQuestionMark />} title={title} lead={lead}>
      <div className="actions">
        <Button onClick={() => void openInOwnEditor(task, path)}>Open in my editor</Button>
      </div>
    </Page>
  );
}

function Picture({ url, path }: { url: string; path: string }) {
  const frame = useRef<HTMLElement>(null);
  const [caption, setCaption] = useState("");
  usePaneFocus(() => frame.current?.focus());
  return (
    <figure className="picture" tabIndex={-1} ref={frame}>
      <img
        src={url}
        alt={path}
        onLoad={({ currentTarget: image }) =>
          setCaption(`${image.naturalWidth} × ${image.naturalHeight}`)
        }
        onError={() => setCaption("This image is damaged, or in a format that cannot be shown.")}
      />
      <figcaption className="hint">{caption}</figcaption>
    </figure>
  );
}
