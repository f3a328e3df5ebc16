import "../syntax/syntax.css";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { highlighter } from "../syntax/highlighter";
import { languageFor } from "../syntax/languages";
import { showFailure } from "../toasts/show";
import type { FileId } from "./drafts";
import { save } from "./saving";
import { indentOf } from "./text";

const language = new Compartment();
export const writability = new Compartment();

/** What anything that shows a file's text has. */
export function reading(label: string): Extension {
  return [
    highlightSpecialChars(),
    // A blinking caret would keep an idle window drawing.
    drawSelection({ cursorBlinkRate: 0 }),
    syntaxHighlighting(highlighter),
    language.of([]),
    search({ top: true }),
    keymap.of([...searchKeymap, ...defaultKeymap]),
    // Tools for accessibility go by `tabindex`, and miss that editable text takes the focus.
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorState.phrases.of({
      next: "Next",
      previous: "Previous",
      all: "Select all",
      "match case": "Match case",
      regexp: "Regular expression",
      "by word": "Whole word",
      replace: "Replace",
      "replace all": "Replace all",
    }),
  ];
}

export function editing(file: FileId, text: string): Extension {
  const onSave = () => {
    void save(file);
    return true;
  };
  return [
    keymap.of([{ key: "Mod-s", run: onSave }, ...historyKeymap, indentWithTab]),
    lineNumbers(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    history(),
    bracketMatching(),
    indentOnInput(),
    indentUnit.of(indentOf(text)),
    writability.of([]),
    EditorState.allowMultipleSelections.of(true),
    reading("Text of the file"),
  ];
}

/** The text shows at once, and gets its colours when its grammar has loaded. */
export async function colour(view: EditorView, path: string): Promise<void> {
  try {
    const support = await languageFor(path);
    if (support && view.dom.isConnected) view.dispatch({ effects: language.reconfigure(support) });
  } catch (error) {
    showFailure("Could not load the file’s syntax", error);
  }
}
