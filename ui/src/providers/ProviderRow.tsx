import { Pencil, Trash2 } from "lucide-react";
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";
import { Button, IconButton } from "../design/Button";
import { draftOf, type Subject } from "./draft";

interface Props {
  subject: Subject;
  onEdit: () => void;
  onRemove: () => void;
}

export function ProviderRow({ subject, onEdit, onRemove }: Props) {
  const [step, setStep] = useState<"shown" | "asking" | "kept">("shown");
  const row = useRef<HTMLLIElement>(null);
  // The button that had the focus has just gone.
  useLayoutEffect(() => {
    if (step !== "shown") row.current?.querySelector<HTMLElement>("[data-safe]")?.focus();
  }, [step]);

  const label = subject.preset?.label ?? subject.name;
  const { url, models } = draftOf(subject);
  const names = models.map(({ name }) => name).join(", ") || "No model yet";
  const keepOnEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    setStep("kept");
  };
  return (
    <li ref={row} className="card-row provider-row" aria-label={label}>
      <div className="grow selectable">
        <div className="truncate">
          <span className="provider-name">{label}</span> <span className="hint">{url}</span>
        </div>
        {step === "asking" ? (
          <p className="hint" role="alert">
            Remove it, and its key from the keychain?
          </p>
        ) : (
          <p className="hint truncate" title={names}>
            {names}
          </p>
        )}
      </div>
      {step === "asking" ? (
        <>
          <Button data-safe onKeyDown={keepOnEscape} onClick={() => setStep("kept")}>
            Keep
          </Button>
          <Button variant="primary" onKeyDown={keepOnEscape} onClick={onRemove}>
            Remove
          </Button>
        </>
      ) : (
        <>
          <IconButton
            data-provider={subject.name}
            label={`Edit ${label}`}
            icon={Pencil}
            onClick={onEdit}
          />
          <IconButton
            data-safe
            label={`Remove ${label}`}
            icon={Trash2}
            onClick={() => setStep("asking")}
          />
        </>
      )}
    </li>
  );
}
