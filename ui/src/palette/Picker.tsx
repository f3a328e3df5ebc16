import "./picker.css";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { LITERAL_TEXT } from "../design/Form";
import { Modal } from "../dialogs/Modal";
import { closeDialog } from "../dialogs/store";

interface Props {
  label: string;
  placeholder: string;
  wide?: boolean;
  query: string;
  onQuery: (query: string) => void;
  /** The `value` of the item that Enter would choose. */
  selected: string;
  onSelected: (value: string) => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  /** Sits at the right of the field. */
  tools?: ReactNode;
  children: ReactNode;
}

/** A field over a list that the caller filters. */
export function Picker(props: Props) {
  const { label, placeholder, wide, query, onQuery, selected, onSelected, onKeyDown } = props;
  return (
    <Modal className={wide ? "picker wide" : "picker"} label={label} onDismiss={closeDialog}>
      <Command
        label={label}
        loop
        shouldFilter={false}
        value={selected}
        onValueChange={onSelected}
        onKeyDown={onKeyDown}
        onMouseDown={keepFocusInField}
      >
        <div className="picker-field" onKeyDown={keepFromList}>
          <Search />
          {/* Given the query itself, the list would forget its selection on opening. */}
          <Command.Input asChild onValueChange={onQuery}>
            <input
              className="grow"
              data-default
              placeholder={placeholder}
              value={query}
              {...LITERAL_TEXT}
            />
          </Command.Input>
          {props.tools}
        </div>
        {props.children}
      </Command>
    </Modal>
  );
}

function keepFocusInField(event: { target: EventTarget; preventDefault: () => void }): void {
  if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
}

/** Home and End move the caret, and Enter on a button presses it. */
function keepFromList(event: KeyboardEvent): void {
  const pressesButton = event.key === "Enter" && event.target instanceof HTMLButtonElement;
  if (pressesButton || event.key === "Home" || event.key === "End") event.stopPropagation();
}
