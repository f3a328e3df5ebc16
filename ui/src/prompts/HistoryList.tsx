import { useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useState } from "react";
import { historyQuery } from "../api/queries";
import { FilterField } from "../design/Form";
import { ErrorNotice } from "../design/Notice";
import { consumeKey } from "../workspace/keys";

/** More than a row can show. */
const MOST_LAID_OUT = 300;

export function HistoryList({ onPick }: { onPick: (text: string) => void }) {
  const { data, error } = useQuery(historyQuery);
  const [filter, setFilter] = useState("");
  const wanted = filter.trim().toLowerCase();
  const matches = data?.filter((text) => text.toLowerCase().includes(wanted)) ?? [];
  // Enter moves the keyboard to the prompt, where the rest of that press would send it.
  const pickOnEnter = (text: string | undefined) => (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    consumeKey(event.nativeEvent);
    if (text !== undefined) onPick(text);
  };
  if (error) return <ErrorNotice error={error} />;
  return (
    <>
      <FilterField
        label="Find an earlier prompt"
        autoFocus
        value={filter}
        onChange={setFilter}
        onKeyDown={pickOnEnter(matches[0])}
      />
      <div className="card composer-list" role="group" aria-label="Earlier prompts">
        {matches.map((text) => (
          <button
            key={text}
            type="button"
            className="card-row"
            onClick={() => onPick(text)}
            onKeyDown={pickOnEnter(text)}
          >
            <span className="truncate">{text.slice(0, MOST_LAID_OUT)}</span>
          </button>
        ))}
        {data && matches.length === 0 && (
          <p className="composer-nothing muted">{wanted ? "None matches." : "None yet."}</p>
        )}
      </div>
    </>
  );
}
