import { Autocomplete } from "@base-ui/react/autocomplete";
import type { ReactNode, Ref } from "react";
import { Field, LITERAL_TEXT } from "./Form";
import { MOST_SHOWN } from "./suggestions";

interface Props {
  label: string;
  placeholder: string;
  matches: string[];
  /** Always listed, after the matches. */
  fallback?: string;
  value: string;
  onChange: (text: string) => void;
  /** With it, Enter takes the best match, and a choice does not fill the field. */
  onPick?: (name: string) => void;
  /** It gets the keyboard when its dialog opens. */
  isDefault?: boolean;
  ref?: Ref<HTMLInputElement>;
  children: (name: string) => ReactNode;
}

/** Suggests names, and takes any other text too. */
export function SuggestField(props: Props) {
  const { label, placeholder, matches, fallback, value, onChange, onPick, ref, children } = props;
  const hidden = matches.length - MOST_SHOWN;
  const item = (name: string) => (
    <Autocomplete.Item key={name} value={name} className="popup-item">
      {children(name)}
    </Autocomplete.Item>
  );
  return (
    <Field label={label}>
      {(id) => (
        <Autocomplete.Root
          items={[...matches.slice(0, MOST_SHOWN), ...(fallback ? [fallback] : [])]}
          filter={null}
          openOnInputClick
          autoHighlight={Boolean(onPick)}
          value={value}
          onValueChange={(text, { reason }) =>
            onPick && reason === "item-press" ? onPick(text) : onChange(text)
          }
        >
          <Autocomplete.Input
            className="input"
            aria-label={label}
            data-default={props.isDefault}
            {...{ id, ref, placeholder }}
            {...LITERAL_TEXT}
          />
          <Autocomplete.Portal>
            <Autocomplete.Positioner className="positioner" align="start" sideOffset={4}>
              <Autocomplete.Popup className="popup suggested raised">
                <Autocomplete.List>{item}</Autocomplete.List>
                {hidden > 0 && <p className="popup-item hint">{hidden} more. Type to narrow.</p>}
              </Autocomplete.Popup>
            </Autocomplete.Positioner>
          </Autocomplete.Portal>
        </Autocomplete.Root>
      )}
    </Field>
  );
}
