import { X } from "lucide-react";
import { type RefObject, useState } from "react";
import type { ProviderTest } from "../api/generated";
import { IconButton } from "../design/Button";
import { LITERAL_TEXT } from "../design/Form";
import { SuggestField } from "../design/SuggestField";
import { matchNames } from "../design/suggestions";
import { whole } from "../usage/money";
import type { ModelDraft } from "./draft";
import type { Edit } from "./useProviderForm";

interface Props {
  models: ModelDraft[];
  /** Those whose window nobody has given. */
  lacking: ModelDraft[];
  found: ProviderTest | undefined;
  field: RefObject<HTMLInputElement | null>;
  edit: Edit;
  onAdd: (name: string) => void;
}

export function ModelList({ models, lacking, found, field, edit, onAdd }: Props) {
  const remove = (model: ModelDraft) => {
    field.current?.focus();
    edit({ models: models.filter((each) => each !== model) });
  };
  const resize = (model: ModelDraft, window: string) =>
    edit({ models: models.map((each) => (each === model ? { ...model, window } : each)) });
  return (
    <>
      <AddModel offered={found?.offered ?? []} {...{ models, field, onAdd }} />
      {models.length > 0 && (
        <ul className="card" aria-label="Models">
          {models.map((model) => (
            <ModelRow
              key={model.name}
              needsWindow={lacking.includes(model)}
              {...{ model, found, resize, remove }}
            />
          ))}
        </ul>
      )}
    </>
  );
}

type AddProps = Pick<Props, "models" | "field" | "onAdd"> & { offered: string[] };

function AddModel({ offered, models, field, onAdd }: AddProps) {
  const [text, setText] = useState("");
  const typed = text.trim();
  const isNew = (name: string) => !models.some((model) => model.name === name);
  const fallback = isNew(typed) && !offered.includes(typed) ? typed : undefined;
  const pick = (name: string) => {
    setText("");
    onAdd(name);
  };
  return (
    <SuggestField
      ref={field}
      label="Add a model"
      placeholder={
        offered.length > 0 ? "Search the server's list, or type a name" : "Type its name"
      }
      matches={matchNames([...new Set(offered)].filter(isNew), typed)}
      fallback={fallback}
      value={text}
      onChange={setText}
      onPick={pick}
    >
      {(name) => <span className="truncate">{name === fallback ? `Add “${name}”` : name}</span>}
    </SuggestField>
  );
}

interface RowProps {
  model: ModelDraft;
  found: ProviderTest | undefined;
  needsWindow: boolean;
  resize: (model: ModelDraft, window: string) => void;
  remove: (model: ModelDraft) => void;
}

function ModelRow({ model, found, needsWindow, resize, remove }: RowProps) {
  const { name, window } = model;
  const said = found?.windows[name];
  const notes = [
    found && !found.offered.includes(name) && "It is not in the server's list.",
    needsWindow && "Give its context window, since the server has not.",
  ].filter(Boolean);
  return (
    <li className="card-row provider-model">
      <div className="grow">
        <div className="truncate selectable" title={name}>
          {name}
        </div>
        {notes.length > 0 && <p className="hint">{notes.join(" ")}</p>}
      </div>
      <label className="hint">
        Window
        <input
          className="input"
          aria-label={`Context window of ${name}`}
          aria-invalid={needsWindow}
          placeholder={said ? whole(said) : needsWindow ? "Tokens" : "The server's"}
          value={window}
          onChange={(event) => resize(model, event.target.value)}
          {...LITERAL_TEXT}
        />
      </label>
      <IconButton label={`Remove ${name}`} icon={X} onClick={() => remove(model)} />
    </li>
  );
}
