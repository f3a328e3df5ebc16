import "../../design/popup.css";
import type { Suggestion } from "./useSuggestions";

interface Props {
  id: string;
  suggestions: Suggestion[];
  chosen: number;
  onPick: (suggestion: Suggestion) => void;
}

const keepInView = (row: HTMLElement | null) => row?.scrollIntoView({ block: "nearest" });

/** The keyboard stays in the message. */
export function Suggestions({ id, suggestions, chosen, onPick }: Props) {
  return (
    <div
      id={id}
      className="popup raised suggestions"
      role="listbox"
      aria-label="Completions"
      onMouseDown={(event) => event.preventDefault()}
    >
      {suggestions.map((suggestion, index) => (
        <div
          key={index}
          id={`${id}-${index}`}
          ref={index === chosen ? keepInView : undefined}
          className="popup-item"
          role="option"
          aria-selected={index === chosen}
          data-highlighted={index === chosen || undefined}
          onClick={() => onPick(suggestion)}
        >
          <span className="truncate">{suggestion.label}</span>
          <small className="grow truncate">{suggestion.detail}</small>
        </div>
      ))}
    </div>
  );
}
