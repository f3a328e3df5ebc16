import "./comments.css";
import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, useEffect, useRef } from "react";
import type { Comment, Receipt } from "../../api/generated";
import { Button } from "../../design/Button";
import { ErrorNotice } from "../../design/Notice";
import { StatusMark } from "../../design/Status";
import { shownPath } from "../../files/paths";
import { SUBMIT_KEYS, submitOnEnter } from "../submit";
import { describeLines, isSaved, type Note } from "./note";
import { describeReceipt } from "./sending";
import { editNote, saveNote, setText, stopWriting, useWriting } from "./writing";

interface Props {
  note: Note;
  /** Names its file too. */
  isApart?: boolean;
  /** Takes the keyboard from a control that is about to go. */
  onLeave: () => void;
}

export function NoteCard({ note, isApart, onLeave }: Props) {
  const text = useWriting(({ texts }) => texts[note.id]);
  const save = useMutation({ mutationFn: (saved: string | null) => saveNote(note, saved) });
  const submit = (saved: string | null) => {
    if (save.isPending) return;
    onLeave();
    save.mutate(saved);
  };
  const cancel = () => {
    onLeave();
    save.reset();
    stopWriting(note.id);
  };
  const place = `${isApart ? `${shownPath(note.path)}, ` : ""}${describeLines(note)}`;
  const saved = isSaved(note) && text === undefined ? note : undefined;
  return (
    <article className="comment" aria-label={`Comment on ${place}`}>
      <header>
        <span className={isApart ? "truncate" : undefined}>On {place}</span>
        {isSaved(note) && note.is_outdated && <span className="comment-outdated">Outdated</span>}
        <span className="grow" />
        {saved && <Standing comment={saved} onDelete={() => submit(null)} />}
      </header>
      {isSaved(note) && (note.is_outdated || isApart) && (
        <pre className="selectable">{note.excerpt}</pre>
      )}
      {saved ? (
        <p className="selectable">{saved.text}</p>
      ) : (
        <Editor
          note={note}
          text={text ?? ""}
          isSaving={save.isPending}
          onSubmit={submit}
          onCancel={cancel}
          onLeave={onLeave}
        />
      )}
      {save.error && <ErrorNotice title="The comment was not saved" error={save.error} />}
    </article>
  );
}

function Standing({ comment, onDelete }: { comment: Comment; onDelete: () => void }) {
  return (
    <>
      {comment.receipt ? <ReceiptLine receipt={comment.receipt} /> : <span>Not sent</span>}
      {!comment.receipt && (
        <Button variant="quiet" onClick={() => editNote(comment)}>
          Edit
        </Button>
      )}
      <Button variant="quiet" onClick={onDelete}>
        Delete
      </Button>
    </>
  );
}

export function ReceiptLine({ receipt }: { receipt: Receipt }) {
  const { tone, word } = describeReceipt(receipt);
  return (
    <span className="comment-receipt" title={word}>
      <StatusMark tone={tone} />
      <span className="truncate">{word}</span>
    </span>
  );
}

interface EditorProps extends Pick<Props, "note" | "onLeave"> {
  text: string;
  isSaving: boolean;
  onSubmit: (text: string) => void;
  onCancel: () => void;
}

function Editor({ note, text, isSaving, onSubmit, onCancel, onLeave }: EditorProps) {
  const field = useRef<HTMLTextAreaElement>(null);
  const isWanted = useWriting(({ wanted }) => wanted === note.id);
  useEffect(() => {
    if (!isWanted) return;
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
    useWriting.setState({ wanted: undefined });
  }, [isWanted]);
  // Escape never throws words away.
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    submitOnEnter(event);
    if (event.key !== "Escape" || event.nativeEvent.isComposing) return;
    if (text === (isSaved(note) ? note.text : "")) onCancel();
    else onLeave();
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) onSubmit(text);
      }}
    >
      <textarea
        ref={field}
        className="input"
        aria-label="Comment"
        placeholder="What should the agent change?"
        rows={Math.min(12, Math.max(2, text.split("\n").length))}
        value={text}
        readOnly={isSaving}
        onChange={(event) => setText(note.id, event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="actions">
        <Button onClick={onCancel}>Cancel</Button>
        <Button type="submit" variant="primary" disabled={!text.trim()}>
          Save comment <kbd aria-hidden>{SUBMIT_KEYS}</kbd>
        </Button>
      </div>
    </form>
  );
}
