import "./prompts.css";
import { useQuery } from "@tanstack/react-query";
import type { ComponentProps, KeyboardEvent } from "react";
import { historyQuery } from "../api/queries";
import { recall } from "./recall";

interface Props extends Omit<ComponentProps<"textarea">, "onChange"> {
  label: string;
  value: string;
  onChange: (text: string) => void;
}

/** WebKit sends the Enter that confirms an input method's text after composing ends, as key 229. */
const COMPOSING = 229;

export function isComposing(press: { isComposing: boolean; keyCode: number }): boolean {
  return press.isComposing || press.keyCode === COMPOSING;
}

/** Enter submits its form, and Up and Down go through earlier prompts. */
export function PromptField({ label, value, onChange, ...props }: Props) {
  const history = useQuery(historyQuery).data ?? [];
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    const { key, shiftKey, nativeEvent, currentTarget: field } = event;
    if (shiftKey || isComposing(nativeEvent)) return;
    const step = stepFor(key, field);
    const recalled = step && recall(history, value, step);
    if (key === "Enter") field.form?.requestSubmit();
    else if (recalled === undefined) return;
    else onChange(recalled);
    event.preventDefault();
  };
  return (
    <textarea
      className="input prompt"
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={onKeyDown}
      {...props}
    />
  );
}

/** The arrows move the caret for as long as it has a line to go to. */
function stepFor(key: string, { value, selectionStart }: HTMLTextAreaElement): 1 | -1 | undefined {
  if (key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) return 1;
  return key === "ArrowDown" && !value.slice(selectionStart).includes("\n") ? -1 : undefined;
}
