import { Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import { Button, IconButton } from "../design/Button";
import { ErrorNotice, Notice } from "../design/Notice";
import { useSettings } from "../settings/current";
import { ResetButton } from "../settings/ResetButton";
import { useChange } from "../settings/useChange";
import { KeyRecorder } from "./KeyRecorder";
import { addShortcut, ownerOf, removeShortcut, resetShortcuts } from "./rebind";
import { commands } from "./registry";
import { type Shortcut, shortcutLabel } from "./shortcuts";
import { terminalKeyWarning } from "./warnings";

type Step =
  | { kind: "resting" }
  | { kind: "recording"; replaces?: Shortcut }
  | { kind: "clash"; shortcut: Shortcut; owner: string; replaces?: Shortcut };

interface Props {
  id: string;
  name: string;
  shortcuts: Shortcut[];
}

export function ShortcutRow({ id, name, shortcuts }: Props) {
  const [step, setStep] = useState<Step>({ kind: "resting" });
  const changed = useSettings(({ keys }) => id in keys);
  const { error, attempt } = useChange(name);
  const addButton = useRef<HTMLButtonElement>(null);
  // The control that has the focus is about to go, and this one always stays.
  const finish = (work?: () => Promise<void>) => {
    addButton.current?.focus();
    setStep({ kind: "resting" });
    if (work) void attempt(work);
  };
  const onRecord = (shortcut: Shortcut, replaces?: Shortcut) => {
    const owner = ownerOf(shortcut);
    if (owner && owner !== id) setStep({ kind: "clash", shortcut, owner, replaces });
    else finish(() => addShortcut(id, shortcut, replaces));
  };
  const warning = terminalKeyWarning(shortcuts);
  return (
    <div className="shortcut-row" role="group" aria-label={name}>
      <span className="shortcut-name">
        {name}
        <code className="selectable">{id}</code>
        {changed && <ResetButton name={name} onClick={() => finish(() => resetShortcuts(id))} />}
      </span>
      {step.kind === "recording" ? (
        <KeyRecorder
          onRecord={(shortcut) => onRecord(shortcut, step.replaces)}
          onEscape={() => finish()}
          onBlur={() => setStep((now) => (now === step ? { kind: "resting" } : now))}
        />
      ) : (
        shortcuts.map((shortcut) => (
          <BoundKey
            key={shortcutLabel(shortcut)}
            label={shortcutLabel(shortcut)}
            onChange={() => setStep({ kind: "recording", replaces: shortcut })}
            onRemove={() => finish(() => removeShortcut(id, shortcut))}
          />
        ))
      )}
      <IconButton
        ref={addButton}
        label={`Add a shortcut for ${name}`}
        icon={Plus}
        onClick={() => setStep({ kind: "recording" })}
      />
      {step.kind === "clash" && (
        <Notice tone="warning" lines={[describeClash(step.shortcut, step.owner)]}>
          <Button autoFocus onClick={() => finish()}>
            Cancel
          </Button>
          <Button onClick={() => finish(() => addShortcut(id, step.shortcut, step.replaces))}>
            Use it here
          </Button>
        </Notice>
      )}
      {warning && <p className="key-warning">{warning}</p>}
      {error && <ErrorNotice error={error} />}
    </div>
  );
}

function describeClash(shortcut: Shortcut, owner: string): string {
  return `${shortcutLabel(shortcut)} is the shortcut of “${commands.get(owner)?.name}”.`;
}

function BoundKey({
  label,
  onChange,
  onRemove,
}: {
  label: string;
  onChange: () => void;
  onRemove: () => void;
}) {
  return (
    <span className="keycap bound-key">
      <button type="button" aria-label={`Change ${label}`} onClick={onChange}>
        {label}
      </button>
      <button type="button" aria-label={`Remove ${label}`} onClick={onRemove}>
        <X />
      </button>
    </span>
  );
}
