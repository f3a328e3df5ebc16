import "./form.css";
import "./popup.css";
import { Select as BaseSelect } from "@base-ui/react/select";
import { Switch as BaseSwitch } from "@base-ui/react/switch";
import { Check, ChevronsUpDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

/** Paths, names and branches are not prose. */
export const LITERAL_TEXT = {
  spellCheck: false,
  autoComplete: "off",
  autoCorrect: "off",
  autoCapitalize: "off",
};

export function Field({ label, children }: { label: string; children: (id: string) => ReactNode }) {
  const id = useId();
  return (
    <div className="field grow">
      <label className="field-label" htmlFor={id}>
        {label}
      </label>
      {children(id)}
    </div>
  );
}

interface TextFieldProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  onChange: (value: string) => void;
}

export function TextField({ label, onChange, ...props }: TextFieldProps) {
  return (
    <Field label={label}>
      {(id) => (
        <input
          id={id}
          className="input"
          aria-label={label}
          onChange={(event) => onChange(event.target.value)}
          {...LITERAL_TEXT}
          {...props}
        />
      )}
    </Field>
  );
}

/** Narrows a list; its label is its placeholder. */
export function FilterField({ label, onChange, ...props }: TextFieldProps) {
  return (
    <input
      className="input"
      aria-label={label}
      placeholder={label}
      onChange={(event) => onChange(event.target.value)}
      {...LITERAL_TEXT}
      {...props}
    />
  );
}

interface SwitchProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, checked, onChange }: SwitchProps) {
  return (
    <BaseSwitch.Root
      className="switch"
      aria-label={label}
      checked={checked}
      onCheckedChange={onChange}
    >
      <BaseSwitch.Thumb />
    </BaseSwitch.Root>
  );
}

interface ChoiceProps extends ComponentProps<"input"> {
  type: "checkbox" | "radio";
  label: ReactNode;
  hint?: string;
}

export function Choice({ label, hint, ...props }: ChoiceProps) {
  return (
    <label className="choice">
      <input {...props} />
      <span className="grow">
        {label}
        {hint && <span className="hint">{hint}</span>}
      </span>
    </label>
  );
}

export interface Option {
  value: string;
  label: string;
  note?: string;
}

interface SelectProps {
  label: string;
  options: readonly Option[];
  value: string;
  onChange: (value: string) => void;
}

export function SelectField(props: SelectProps) {
  return <Field label={props.label}>{(id) => <Select id={id} {...props} />}</Field>;
}

export function Select({ id, label, options, value, onChange }: SelectProps & { id?: string }) {
  return (
    <BaseSelect.Root
      items={options}
      value={value}
      onValueChange={(chosen) => chosen !== null && onChange(chosen)}
    >
      <BaseSelect.Trigger id={id} className="input" aria-label={label}>
        <BaseSelect.Value className="grow truncate" />
        <ChevronsUpDown />
      </BaseSelect.Trigger>
      <Options options={options} />
    </BaseSelect.Root>
  );
}

function Options({ options }: Pick<SelectProps, "options">) {
  return (
    <BaseSelect.Portal>
      <BaseSelect.Positioner
        className="positioner"
        alignItemWithTrigger={false}
        align="start"
        sideOffset={4}
      >
        <BaseSelect.Popup className="popup raised">
          {options.map(({ value, label, note }) => (
            <BaseSelect.Item key={value} value={value} label={label} className="popup-item">
              <BaseSelect.ItemText className="grow truncate">{label}</BaseSelect.ItemText>
              {note && <small className="truncate">{note}</small>}
              <BaseSelect.ItemIndicator className="actions">
                <Check />
              </BaseSelect.ItemIndicator>
            </BaseSelect.Item>
          ))}
        </BaseSelect.Popup>
      </BaseSelect.Positioner>
    </BaseSelect.Portal>
  );
}
