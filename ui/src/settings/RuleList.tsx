import { X } from "lucide-react";
import { useRef } from "react";
import { IconButton } from "../design/Button";
import { type Draft, TypedInput } from "./TypedInput";

interface Props {
  label: string;
  placeholder: string;
  rules: string[];
  draft: Draft;
  onChange: (rules: string[] | null) => void;
}

/** One at a time, since a rule may have any separator in it. */
export function RuleList({ label, placeholder, rules, draft, onChange }: Props) {
  const list = useRef<HTMLUListElement>(null);
  const change = (next: string[]) => onChange(next.length > 0 ? [...new Set(next)] : null);
  const add = (typed: string) =>
    typed.trim() ? change([...rules, typed.trim()]) : draft.onDraft(undefined);
  const remove = (rule: string) => {
    list.current?.parentElement?.querySelector("input")?.focus();
    change(rules.filter((each) => each !== rule));
  };
  return (
    <>
      <TypedInput {...draft} {...{ label, placeholder }} kind="text" text="" onCommit={add} />
      {rules.length > 0 && (
        <ul ref={list} className="rules" aria-label={label}>
          {[...new Set(rules)].map((rule) => (
            <li key={rule}>
              <code className="selectable">{rule}</code>
              <IconButton label={`Remove ${rule}`} icon={X} onClick={() => remove(rule)} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
