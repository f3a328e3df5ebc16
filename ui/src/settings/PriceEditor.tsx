import "./prices.css";
import { Pencil, Trash2 } from "lucide-react";
import { type FormEvent, useLayoutEffect, useRef, useState } from "react";
import type { PriceSettings } from "../api/generated";
import { Button, IconButton } from "../design/Button";
import { TextField } from "../design/Form";
import { ErrorNotice } from "../design/Notice";
import { exactDollars } from "../usage/money";
import { changeSetting, useSettings } from "./current";
import { draftOf, RATES, readDraft } from "./prices";
import { useChange } from "./useChange";

/** `wanted` is the model that the user came to price. */
export function PriceEditor({ wanted = "" }: { wanted?: string }) {
  const prices = useSettings((settings) => settings.prices);
  const [draft, setDraft] = useState(() => draftOf(wanted, prices[wanted]));
  const { error, attempt } = useChange("Prices");
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (wanted) focusField(form.current, "input");
  }, [wanted]);

  const edit = (model: string) => {
    setDraft(draftOf(model, prices[model]));
    focusField(form.current, "input");
  };
  const remove = (model: string) => {
    focusField(form.current, "model");
    void attempt(() => changeSetting(["prices", model], null));
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void attempt(async () => {
      const { model, rates } = readDraft(draft);
      await changeSetting(["prices", model], rates);
      setDraft({});
    });
  };
  const bound = (name: keyof typeof draft) => ({
    name,
    value: draft[name] ?? "",
    onChange: (text: string) => setDraft({ ...draft, [name]: text }),
  });
  return (
    <div className="prices">
      <div>
        <div className="setting-label">Your prices</div>
        <p className="hint">
          In US dollars for a million tokens. They come before the built-in table's, and apply to
          new calls and to those that were unpriced.
        </p>
      </div>
      <form ref={form} onSubmit={submit}>
        <TextField label="Model" placeholder="As the cost view names it" {...bound("model")} />
        {RATES.map(({ key, label, required }) => (
          <TextField
            key={key}
            label={label}
            placeholder={required ? undefined : "As input"}
            {...bound(key)}
          />
        ))}
        <Button type="submit" variant="primary">
          Save price
        </Button>
      </form>
      {error && <ErrorNotice error={error} />}
      {Object.keys(prices).length > 0 && (
        <ul className="card" aria-label="Your prices">
          {Object.entries(prices).map(
            ([model, price]) =>
              price && <PriceRow key={model} {...{ model, price, edit, remove }} />,
          )}
        </ul>
      )}
    </div>
  );
}

function focusField(form: HTMLFormElement | null, name: string): void {
  form?.querySelector<HTMLElement>(`[name="${name}"]`)?.focus();
}

interface RowProps {
  model: string;
  price: PriceSettings;
  edit: (model: string) => void;
  remove: (model: string) => void;
}

function PriceRow({ model, price, edit, remove }: RowProps) {
  const rates = RATES.flatMap(({ key, label }) => {
    const usd = price[key];
    return usd === null ? [] : [`${label} ${exactDollars(usd)}`];
  });
  return (
    <li className="card-row">
      <div className="grow selectable">
        <div className="truncate">{model}</div>
        <p className="hint">{rates.join(" · ")}</p>
      </div>
      <IconButton label={`Edit ${model}`} icon={Pencil} onClick={() => edit(model)} />
      <IconButton label={`Remove ${model}`} icon={Trash2} onClick={() => remove(model)} />
    </li>
  );
}
