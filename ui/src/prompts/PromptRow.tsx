import { useMutation } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, type LucideIcon, Pencil, SendHorizontal, X } from "lucide-react";
import { type FormEvent, type KeyboardEvent, useState } from "react";
import { call } from "../api/call";
import type { Prompt } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { StatusMark, StatusWord } from "../design/Status";
import { consumeKey } from "../workspace/keys";
import { PromptField } from "./PromptField";
import { isOver, receiptOf } from "./queue";

/** More than its three lines can show. */
const MOST_LAID_OUT = 1000;

interface Props {
  prompt: Prompt;
  /** Among the `queued` ones, from 0. */
  place: number;
  queued: number;
  heading?: string;
}

export function PromptRow({ prompt, place, queued, heading }: Props) {
  const [editing, setEditing] = useState(false);
  const act = useMutation({ mutationFn: (work: () => Promise<unknown>) => work() });
  const { id, state, text } = prompt;
  const receipt = receiptOf(prompt);
  // Rows move after each of these, so a second click must not act on the next one.
  const doing = (work: () => Promise<unknown>) => (event: { detail: number }) => {
    if (!act.isPending && event.detail < 2) act.mutate(work);
  };
  const sendNext = doing(() => call("prompt.send_next", { prompt: id }));
  const cancel = doing(() => call("prompt.cancel", { prompt: id }));
  const moveTo = (position: number) => doing(() => call("prompt.edit", { prompt: id, position }));
  return (
    <li data-state={state} data-over={isOver(prompt) || undefined}>
      {heading && <h3>{heading}</h3>}
      <div className="prompt-row">
        <StatusMark tone={receipt.tone} />
        {editing ? (
          <Editor prompt={prompt} onDone={() => setEditing(false)} />
        ) : (
          <p className="prompt-text selectable">{text.slice(0, MOST_LAID_OUT)}</p>
        )}
        <div className="prompt-foot">
          <StatusWord {...receipt} />
          {state === "queued" && !editing && (
            <span className="prompt-tools">
              <Tool label="Move up" icon={ArrowUp} off={place === 0} run={moveTo(place - 1)} />
              <Tool
                label="Move down"
                icon={ArrowDown}
                off={place === queued - 1}
                run={moveTo(place + 1)}
              />
              <Tool label="Edit" icon={Pencil} run={() => setEditing(true)} />
              <Tool label="Send next" icon={SendHorizontal} run={sendNext} />
              <Tool label="Cancel prompt" icon={X} run={cancel} />
            </span>
          )}
          {state === "in_doubt" && (
            <span className="prompt-tools">
              <Button variant="quiet" onClick={cancel}>
                Discard
              </Button>
              <Button variant="quiet" onClick={sendNext}>
                Send again
              </Button>
            </span>
          )}
        </div>
        {act.error && <ErrorNotice error={act.error} />}
      </div>
    </li>
  );
}

interface ToolProps {
  label: string;
  icon: LucideIcon;
  /** It keeps the focus all the same, as after a move to the top. */
  off?: boolean;
  run: (click: { detail: number }) => void;
}

function Tool({ label, icon: Icon, off, run }: ToolProps) {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={label}
      aria-disabled={off}
      data-disabled={off || undefined}
      onClick={off ? undefined : run}
    >
      <Icon />
    </button>
  );
}

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

/** A refusal, as when the prompt was sent meanwhile, leaves the text to be copied. */
function Editor({ prompt, onDone }: { prompt: Prompt; onDone: () => void }) {
  const [text, setText] = useState(prompt.text);
  const save = useMutation({
    mutationFn: () => call("prompt.edit", { prompt: prompt.id, text }),
    onSuccess: onDone,
  });
  const blocked = save.isPending || text.trim() === "";
  const onSubmit = (event: FormEvent) => {
    event.preventDefault();
    if (!blocked) save.mutate();
  };
  const onKeyDown = ({ key, nativeEvent }: KeyboardEvent) => {
    if (key !== "Escape") return;
    consumeKey(nativeEvent);
    onDone();
  };
  return (
    <form className="prompt-editor" onSubmit={onSubmit} onKeyDownCapture={onKeyDown}>
      <PromptField label="Queued prompt" ref={focusAtEnd} value={text} onChange={setText} />
      {save.error && <ErrorNotice error={save.error} />}
      <div className="actions">
        <Button onClick={onDone}>Cancel</Button>
        <Button type="submit" variant="primary" disabled={blocked}>
          Save
        </Button>
      </div>
    </form>
  );
}
