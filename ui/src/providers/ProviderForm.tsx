import { type FormEvent, type KeyboardEvent, useLayoutEffect, useRef } from "react";
import type { ApiError } from "../api/generated";
import { Button } from "../design/Button";
import { TextField } from "../design/Form";
import { ErrorNotice, Notice } from "../design/Notice";
import { sentence } from "../design/wording";
import { Connection } from "./Connection";
import { type Subject } from "./draft";
import { ModelList } from "./ModelList";
import { TrialResult } from "./TrialResult";
import { useProviderForm } from "./useProviderForm";

interface Props {
  subject: Subject;
  /** With its name, if it was saved. */
  onDone: (saved?: string) => void;
}

export function ProviderForm({ subject, onDone }: Props) {
  const element = useRef<HTMLFormElement>(null);
  const keyField = useRef<HTMLInputElement>(null);
  const modelField = useRef<HTMLInputElement>(null);
  const form = useProviderForm(subject, keyField);
  const { draft, variable, trial, found, refusal, edit } = form;
  const title = `${subject.saved ? "Edit" : "Add"} ${subject.preset?.label ?? (subject.name || "a provider")}`;
  const isAsked = trial.state === "answered" || trial.state === "failed";
  useLayoutEffect(() => element.current?.querySelector<HTMLElement>("[data-first]")?.focus(), []);

  const test = async () => {
    const from = document.activeElement;
    const isNext = (await form.test()) && draft.models.length === 0;
    if (isNext && document.activeElement === from) modelField.current?.focus();
  };
  const save = async () => {
    if (!form.saving && (await form.save())) onDone(draft.name.trim());
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    const isStart = draft.models.length === 0 && trial.state !== "answered";
    void (isStart && document.activeElement instanceof HTMLInputElement ? test() : save());
  };
  const dropKey = () => {
    if (keyField.current) keyField.current.value = "";
    keyField.current?.focus();
    void test();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || event.nativeEvent.isComposing) return;
    event.stopPropagation();
    onDone();
  };
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Escape from any field
    <form
      ref={element}
      className="providers"
      aria-label={title}
      onSubmit={submit}
      onKeyDown={onKeyDown}
    >
      <h3 className="setting-label">{title}</h3>
      <Connection {...{ subject, draft, keyField }} edit={form.reconnect} />
      <TrialResult {...{ trial, variable }} onTest={() => void test()} />
      <ModelList
        {...{ found, edit }}
        models={draft.models}
        lacking={isAsked ? form.lacking : []}
        field={modelField}
        onAdd={form.addModel}
      />
      <div className="provider-fields">
        <TextField
          label="Longest answer, in tokens"
          placeholder="Automatic"
          value={draft.maxOutput}
          onChange={(maxOutput) => edit({ maxOutput })}
        />
      </div>
      <footer>
        {refusal && <Refusal error={refusal} variable={variable} onDropKey={dropKey} />}
        <div className="actions">
          <Button onClick={() => onDone()}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={form.saving}>
            {form.saving ? "Saving…" : "Save provider"}
          </Button>
        </div>
      </footer>
    </form>
  );
}

interface RefusalProps {
  error: ApiError;
  variable: string | undefined;
  onDropKey: () => void;
}

function Refusal({ error, variable, onDropKey }: RefusalProps) {
  if (error.kind !== "storage" || !error.message.includes("keychain")) {
    return <ErrorNotice error={error} />;
  }
  const instead = variable
    ? `export \`${variable}\` in your shell's profile and use that`
    : "export the key in your shell's profile and give its name under Key variable";
  const remedy = `Unlock or install a keychain and save again, or ${instead}.`;
  return (
    <Notice
      title="The key has nowhere to go, so nothing was saved"
      lines={[remedy, sentence(error.message)]}
    >
      {variable && <Button onClick={onDropKey}>Use the variable</Button>}
    </Notice>
  );
}
