import { type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";
import { DEFAULT_SETTINGS, type JsonValue } from "../api/generated";
import { LITERAL_TEXT, Select, Switch } from "../design/Form";
import { ErrorNotice } from "../design/Notice";
import { Prose } from "../design/Prose";
import { ThemePicker } from "../theme/ThemePicker";
import { changeSetting, useSettings } from "./current";
import type { Field } from "./fields";
import { ResetButton } from "./ResetButton";
import { fromText, type SettingValue, toText, type TypedKind } from "./typed";
import { useChange } from "./useChange";

function focusControl(row: HTMLElement | null): void {
  const control = row?.querySelector<HTMLElement>(
    '.input, [role="switch"], [role="radio"][data-checked]',
  );
  control?.focus();
  if (control instanceof HTMLInputElement) control.select();
}

/** `wanted` is the setting that the user came for. */
export function SettingRow({ field, wanted }: { field: Field; wanted: boolean }) {
  const { key, label, hint, read } = field;
  const value = read(useSettings());
  // While there is a draft, the field shows it whatever happens to the file.
  const [draft, setDraft] = useState<string>();
  const { error, attempt, clearError } = useChange(label);
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (wanted) focusControl(row.current);
  }, [wanted]);

  const save = async (next: () => JsonValue) => {
    const saved = await attempt(() => changeSetting(key, next()));
    if (saved) setDraft((latest) => (latest === draft ? undefined : latest));
  };
  const onDraft = (text: string | undefined) => {
    setDraft(text);
    if (text === undefined) clearError();
  };
  const reset = () => {
    focusControl(row.current);
    void save(() => null);
  };
  return (
    <div ref={row} className="setting" role="group" aria-label={label}>
      <div className="setting-text">
        <div className="setting-label">
          {label}
          {toText(value) !== toText(read(DEFAULT_SETTINGS)) && (
            <ResetButton name={label} onClick={reset} />
          )}
        </div>
        <p className="hint">
          <Prose text={hint} />
        </p>
      </div>
      <Editor
        {...{ field, value, draft, onDraft }}
        refused={error !== null}
        save={(next) => void save(next)}
      />
      {error && <ErrorNotice error={error} />}
    </div>
  );
}

interface EditorProps {
  field: Field;
  value: SettingValue;
  draft: string | undefined;
  refused: boolean;
  onDraft: (text: string | undefined) => void;
  /** `next` may throw an `ApiError`. */
  save: (next: () => JsonValue) => void;
}

function Editor(props: EditorProps) {
  const {
    field: { label, control },
    value,
    save,
  } = props;
  const chosen = {
    label,
    value: toText(value),
    onChange: (next: string) => save(() => next || null),
  };
  switch (control.kind) {
    case "switch":
      return <Switch label={label} checked={value === true} onChange={(on) => save(() => on)} />;
    case "choice":
      return <Select options={control.options} {...chosen} />;
    case "theme":
      return <ThemePicker scheme={control.scheme} {...chosen} />;
    default:
      return <TypedEditor {...props} {...control} />;
  }
}

/** Saves on Enter, and when the focus moves on. Escape drops what was typed. */
function TypedEditor(props: EditorProps & { kind: TypedKind; placeholder?: string }) {
  const { field, kind, placeholder, value, draft, refused, onDraft, save } = props;
  const commit = () => draft !== undefined && save(() => fromText(kind, draft));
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
      aria-label={field.label}
      aria-invalid={refused}
      placeholder={placeholder}
      value={draft ?? toText(value)}
      onChange={(event) => onDraft(event.target.value)}
      onKeyDown={onKeyDown}
      // A field stays the active element when the user only looks at another window.
      onBlur={({ target }) => target !== document.activeElement && commit()}
      {...LITERAL_TEXT}
    />
  );
}
