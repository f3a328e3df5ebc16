import { isolateHistory } from "@codemirror/commands";
import { EditorState, type StateEffect, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Document } from "../api/generated";
import type { FileId } from "./drafts";
import { keyOf } from "./saving";
import { colour, editing, writability } from "./setup";
import { draftOf, dropDraft, setDraft, type Spot } from "./store";
import { editsBetween } from "./text";

export type TextDocument = Extract<Document, { kind: "text" }>;

const MOST_PARKED = 24;

/** The undo history, selection and scroll of files that were lately in view, the latest last. */
const parked = new Map<string, { state: EditorState; scroll: StateEffect<unknown> }>();

/** A file in CodeMirror. It shows the draft if there is one, and otherwise the disk. */
export class TextBuffer {
  readonly view: EditorView;
  readonly #file: FileId;
  /** What an edit starts from: the last text that the user was shown, and never a later one. */
  #disk: TextDocument | undefined;
  #version = "";

  constructor(
    file: FileId,
    parent: HTMLElement,
    disk: TextDocument | undefined,
    onCaret: (spot: Spot) => void,
  ) {
    this.#file = file;
    const doc = draftOf(file)?.text ?? disk?.text ?? "";
    const before = parked.get(keyOf(file));
    this.view = new EditorView({
      parent,
      state: before?.state ?? EditorState.create({ doc, extensions: editing(file, doc) }),
      scrollTo: before?.scroll,
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        if (transactions.some(isEdit)) this.#noteEdit();
        onCaret(caretOf(view.state));
      },
    });
    this.follow(disk);
    void colour(this.view, file.path);
  }

  /** For each change of the disk, and for a draft that has been dropped. */
  follow(disk: TextDocument | undefined): void {
    const draft = draftOf(this.#file);
    this.#disk = disk;
    this.#version = draft?.version ?? disk?.version ?? this.#version;
    if (draft && draft.text === disk?.text) {
      this.#version = disk.version;
      dropDraft(draft);
    }
    const [shown, text] = [this.view.state.doc.toString(), draft?.text ?? disk?.text];
    this.view.dispatch({
      changes: text === undefined || text === shown ? [] : editsBetween(shown, text),
      effects: writability.reconfigure(EditorState.readOnly.of(Boolean(disk?.is_read_only))),
      ...(text !== shown && { annotations: isolateHistory.of("full") }),
      userEvent: FOLLOWING,
    });
  }

  goTo({ line, column = 1, length = 0 }: Spot): void {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(doc.lines, Math.max(1, line)));
    const anchor = Math.min(to, from + Math.max(0, column - 1));
    this.view.dispatch({
      selection: { anchor, head: Math.min(to, anchor + length) },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
  }

  dispose(): void {
    const key = keyOf(this.#file);
    parked.delete(key);
    parked.set(key, { state: this.view.state, scroll: this.view.scrollSnapshot() });
    for (const oldest of [...parked.keys()].slice(0, -MOST_PARKED)) parked.delete(oldest);
    this.view.destroy();
  }

  #noteEdit(): void {
    const text = this.view.state.doc.toString();
    const version = draftOf(this.#file)?.version ?? this.#version;
    if (text === this.#disk?.text) dropDraft(this.#file);
    else setDraft({ ...this.#file, text, version });
  }
}

const FOLLOWING = "follow";

const isEdit = (change: Transaction) => change.docChanged && !change.isUserEvent(FOLLOWING);

function caretOf({ doc, selection }: EditorState): Spot {
  const { number, from } = doc.lineAt(selection.main.head);
  return { line: number, column: selection.main.head - from + 1 };
}
