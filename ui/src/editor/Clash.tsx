import type { Document } from "../api/generated";
import { Button } from "../design/Button";
import { copyText } from "../design/clipboard";
import { Notice } from "../design/Notice";
import { focusPane } from "../workspace/focus";
import type { Draft } from "./drafts";
import { save } from "./saving";
import { dropDraft } from "./store";

interface Props {
  draft: Draft;
  disk: Document;
  comparing: boolean;
  onCompare: (comparing: boolean) => void;
}

/** Asks what to do with a draft whose file has changed on disk. */
export function Clash({ draft, disk, comparing, onCompare }: Props) {
  const button = (label: string, run: () => unknown) => {
    const onClick = () => {
      onCompare(false);
      run();
      focusPane();
    };
    return <Button onClick={onClick}>{label}</Button>;
  };
  const drop = () => dropDraft(draft);
  if (disk.kind === "text") {
    const lines = [
      "Keep mine saves over that change. Take theirs drops your edit, and Undo brings it back.",
    ];
    return (
      <Notice
        banner
        tone="warning"
        title="This file changed on disk while you were editing it"
        lines={lines}
      >
        {button(comparing ? "Back to my text" : "Compare", () => onCompare(!comparing))}
        {button("Keep mine", () => save(draft, disk.version))}
        {button("Take theirs", drop)}
      </Notice>
    );
  }
  const isGone = disk.kind === "missing";
  const title = isGone
    ? "This file was deleted or moved while you were editing it"
    : "This file is no longer text that Berth can edit";
  return (
    <Notice banner tone="warning" title={title} lines={["Your text is still here."]}>
      {isGone && button("Save it again", () => save(draft, null))}
      {button("Copy my text", () => copyText(draft.text))}
      {button("Discard my text", drop)}
    </Notice>
  );
}
