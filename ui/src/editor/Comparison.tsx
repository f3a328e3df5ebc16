import { EditorState, Text } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "react";
import { usePaneFocus } from "../workspace/focus";
import { colour, reading } from "./setup";
import { interleave } from "./text";

interface Props {
  path: string;
  theirs: string;
  mine: string;
}

/** The file on disk and the draft as one text, read-only, from where they first differ. */
export function Comparison({ path, theirs, mine }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const shown = useRef<EditorView>(undefined);
  useLayoutEffect(() => {
    const lines = interleave(theirs, mine);
    const doc = Text.of(lines.length > 0 ? lines.map(({ text }) => text) : [""]);
    const marks = lines.flatMap(({ only }, at) =>
      only ? Decoration.line({ class: `only-${only}` }).range(doc.line(at + 1).from) : [],
    );
    const view = new EditorView({
      doc,
      parent: parent.current ?? undefined,
      scrollTo: EditorView.scrollIntoView(marks[0]?.from ?? 0, { y: "center" }),
      extensions: [
        reading("Comparison"),
        EditorState.readOnly.of(true),
        EditorView.decorations.of(Decoration.set(marks)),
      ],
    });
    shown.current = view;
    void colour(view, path);
    return () => view.destroy();
  }, [path, theirs, mine]);
  usePaneFocus(() => shown.current?.focus());
  return (
    <>
      <p className="comparison-key hint">
        <span className="only-theirs">On disk</span>
        <span className="only-mine">Yours</span>
      </p>
      <div className="editor comparison" ref={parent} />
    </>
  );
}
