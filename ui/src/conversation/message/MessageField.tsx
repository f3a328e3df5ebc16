import { type ClipboardEvent, type KeyboardEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { clipboardAsText } from "../../api/clipboard";
import type { Session, SlashCommand } from "../../api/generated";
import { setDraftText } from "../../prompts/drafts";
import { isComposing, PromptField } from "../../prompts/PromptField";
import { seatOf } from "../../sessions/tabs";
import { showFailure } from "../../toasts/show";
import { consumeKey } from "../../workspace/keys";
import { inserted, mentionsOf, type Span, triggerAt } from "./mentions";
import { Suggestions } from "./Suggestions";
import { useSuggestions } from "./useSuggestions";

const MIDDLE_BUTTON = 1;

interface Props {
  session: Session;
  commands: SlashCommand[] | undefined;
  text: string;
  placeholder: string;
}

/** Grows with its text, completes commands and files, and takes pasted images. */
export function MessageField({ session, commands, text, placeholder }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  /** After a middle click, the event tells of the clipboard though the selection is pasted. */
  const pastesSelection = useRef(false);
  const list = useId();
  /** Only typing offers completions: a prompt brought back by Up must not take the arrows. */
  const [typed, setTyped] = useState<{ text: string; caret: number; chosen: number }>();
  const trigger = typed?.text === text ? triggerAt(text, typed.caret) : undefined;
  const suggestions = useSuggestions(session, commands, trigger);
  const chosen = Math.min(typed?.chosen ?? 0, suggestions.length - 1);
  const isOffering = suggestions.length > 0;

  const put = (words: string, span?: Span) => {
    if (!field.current) return;
    const { value, selectionStart: from, selectionEnd: to } = field.current;
    const edited = inserted(value, span ?? { from, to }, words);
    flushSync(() => setDraftText(seatOf(session), edited.text));
    field.current.setSelectionRange(edited.caret, edited.caret);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    pastesSelection.current = false;
    const suggestion = suggestions[chosen];
    if (!typed || !suggestion || event.shiftKey || isComposing(event.nativeEvent)) return;
    const step = { ArrowDown: 1, ArrowUp: suggestions.length - 1 }[event.key];
    if (step !== undefined) {
      event.preventDefault();
      event.stopPropagation();
      return setTyped({ ...typed, chosen: (chosen + step) % suggestions.length });
    }
    if (!["Enter", "Tab", "Escape"].includes(event.key)) return;
    // The rest of the press would send the message, or stop the turn.
    consumeKey(event.nativeEvent);
    if (event.key === "Escape") setTyped(undefined);
    else put(suggestion.words, trigger);
  };
  const onPaste = (event: ClipboardEvent) => {
    if (pastesSelection.current || isPlainText(event.clipboardData)) return;
    event.preventDefault();
    clipboardAsText(mentionsOf, session.machine).then(
      (words) => words && put(words),
      (error: unknown) => showFailure("Could not paste", error),
    );
  };
  return (
    <div className="message-field" data-text={text} onKeyDownCapture={onKeyDown}>
      {isOffering && (
        <Suggestions
          id={list}
          {...{ suggestions, chosen }}
          onPick={({ words }) => put(words, trigger)}
        />
      )}
      <PromptField
        ref={field}
        className=""
        label="Message"
        rows={1}
        aria-autocomplete="list"
        aria-controls={isOffering ? list : undefined}
        aria-activedescendant={isOffering ? `${list}-${chosen}` : undefined}
        {...{ placeholder, onPaste }}
        value={text}
        onChange={(next) => setDraftText(seatOf(session), next)}
        onInput={({ currentTarget: { value, selectionStart } }) =>
          setTyped({ text: value, caret: selectionStart, chosen: 0 })
        }
        onSelect={({ currentTarget }) =>
          currentTarget.selectionStart !== typed?.caret && setTyped(undefined)
        }
        onMouseDown={({ button }) => (pastesSelection.current = button === MIDDLE_BUTTON)}
        onBlur={() => setTyped(undefined)}
      />
    </div>
  );
}

/** Copied files come with their names as text too. */
function isPlainText({ types }: DataTransfer): boolean {
  return (
    types.includes("text/plain") && !types.includes("Files") && !types.includes("text/uri-list")
  );
}
