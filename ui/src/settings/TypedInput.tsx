import { type KeyboardEvent, useState } from "react";
import { LITERAL_TEXT } from "../design/Form";
import type { TypedKind } from "./typed";
import { useChange } from "./useChange";

export interface Draft {
  /** While there is one, the field shows it whatever happens to the saved value. */
  draft: string | undefined;
  refused: boolean;
  onDraft: (text: string | undefined) => void;
}

/** What is typed into a `TypedInput` named `label`, until a `save` has worked. */
export function useDraft(label: string) {
  const [draft, setDraft] = useState<string>();
  const { error, attempt, clearError } = useChange(label);
  const save = (change: () => Promise<void>) =>
    void attempt(change).then((saved) => {
      if (saved) setDraft((latest) => (latest === draft ? undefined : latest));
    });
  const onDraft = (text: string | undefined) => {
    setDraft(text);
    if (text === undefined) clearError();
  };
  return { draft, refused: error !== null, onDraft, error, save };
}

interface Props extends Draft {
  label: string;
  kind: TypedKind;
  placeholder?: string;
  /** The saved value. */
  text: string;
  onCommit: (typed: string) => void;
}

/** Commits on Enter, and when the focus moves on. Escape drops what was typed. */
export function TypedInput(props: Props) {
  const { label, kind, placeholder, text, draft, refused, onDraft, onCommit } = props;
  const commit = () => draft !== undefined && onCommit(draft);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter") commit();
    if (event.key !== "Escape" || draft === undefined) return;
    event.stopPropagation();
    onDraft(undefined);
  };
  return (
    <input
      className="input"
      data-kind={kind}
      aria-label={label}
      aria-invalid={refused}
      placeholder={placeholder}
      value={draft ?? text}
      onChange={(event) => onDraft(event.target.value)}
      onKeyDown={onKeyDown}
      // A field stays the active element when the user only looks at another window.
      onBlur={({ target }) => target !== document.activeElement && commit()}
      {...LITERAL_TEXT}
    />
  );
}
