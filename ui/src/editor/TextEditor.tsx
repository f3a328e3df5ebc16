import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { usePaneFocus } from "../workspace/focus";
import { TextBuffer, type TextDocument } from "./buffer";
import { isSameFile } from "./drafts";
import { type Spot, useDraft, useJump } from "./store";

interface Props {
  task: string;
  path: string;
  /** Absent when all that is left is the draft. */
  disk: TextDocument | undefined;
  /** Whether `disk` has been read since this was shown. */
  isFresh: boolean;
  onCaret: (spot: Spot) => void;
}

export function TextEditor({ task, path, disk, isFresh, onCaret }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const buffer = useRef<TextBuffer>(undefined);
  const draftVersion = useDraft({ task, path })?.version;
  const jump = useJump();
  const open = useEffectEvent(
    (element: HTMLElement) => new TextBuffer({ task, path }, element, disk, onCaret),
  );
  useLayoutEffect(() => {
    const opened = parent.current ? open(parent.current) : undefined;
    buffer.current = opened;
    return () => opened?.dispose();
  }, [task, path]);
  useLayoutEffect(() => buffer.current?.follow(disk), [disk, draftVersion]);
  useEffect(() => {
    if (!jump || !isFresh || !isSameFile(jump, { task, path })) return;
    buffer.current?.goTo(jump);
    useJump.setState(null, true);
  }, [jump, isFresh, task, path]);
  usePaneFocus(() => buffer.current?.view.focus());
  return <div className="editor" ref={parent} />;
}
