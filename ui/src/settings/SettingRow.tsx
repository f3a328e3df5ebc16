import { useLayoutEffect, useRef } from "react";
import { DEFAULT_SETTINGS, type JsonValue } from "../api/generated";
import { Select, Switch } from "../design/Form";
import { ErrorNotice } from "../design/Notice";
import { Prose } from "../design/Prose";
import { ModelSelect } from "../providers/ModelSelect";
import { ThemePicker } from "../theme/ThemePicker";
import { changeSetting, useSettings } from "./current";
import type { Field } from "./fields";
import { ResetButton } from "./ResetButton";
import { RuleList } from "./RuleList";
import { fromText, type SettingValue, toText } from "./typed";
import { type Draft, TypedInput, useDraft } from "./TypedInput";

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
  const { error, save: attempt, ...draft } = useDraft(label);
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (wanted) focusControl(row.current);
  }, [wanted]);

  const save = (next: () => JsonValue) => attempt(() => changeSetting(key, next()));
  const reset = () => {
    focusControl(row.current);
    save(() => null);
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
      <Editor {...{ field, value, draft, save }} />
      {error && <ErrorNotice error={error} />}
    </div>
  );
}

interface EditorProps {
  field: Field;
  value: SettingValue;
  draft: Draft;
  /** `next` may throw an `ApiError`. */
  save: (next: () => JsonValue) => void;
}

function Editor({ field: { label, control }, value, draft, save }: EditorProps) {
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
    case "model":
      return <ModelSelect {...chosen} />;
    case "rules":
      return (
        <RuleList
          {...{ label, draft }}
          placeholder={control.placeholder}
          rules={Array.isArray(value) ? value : []}
          onChange={(rules) => save(() => rules)}
        />
      );
    default:
      return (
        <TypedInput
          {...draft}
          {...control}
          label={label}
          text={toText(value)}
          onCommit={(typed) => save(() => fromText(control.kind, typed))}
        />
      );
  }
}
