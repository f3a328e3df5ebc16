import { ArrowDown, ArrowUp, CaseSensitive, Regex, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { IconButton } from "../../design/Button";
import { consumeKey } from "../../workspace/keys";
import type { TerminalControls } from "../controls";
import { Finder, isValid, type Matches, MOST_MATCHES, type Query } from "./finder";

export function FindBar({ terminal }: { terminal: TerminalControls }) {
  const request = useStore(terminal.overlays, (overlays) => overlays.find);
  const [query, setQuery] = useState<Query>({
    text: request?.text ?? "",
    caseSensitive: false,
    regex: false,
  });
  const [matches, setMatches] = useState<Matches>({ count: 0, current: -1 });
  const field = useRef<HTMLInputElement>(null);
  const finder = useRef<Finder>(null);

  useEffect(() => {
    const opened = new Finder(terminal.view, setMatches);
    finder.current = opened;
    return () => opened.dispose();
  }, [terminal]);
  useEffect(() => finder.current?.searchSoon(query), [terminal, query]);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, [request]);

  const toggle = (rule: "caseSensitive" | "regex") => ({
    "aria-pressed": query[rule],
    onClick: () => setQuery({ ...query, [rule]: !query[rule] }),
  });
  const step = (towards: "older" | "newer") => finder.current?.step(towards);
  const stepOnEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
    step(event.shiftKey ? "newer" : "older");
  };
  const closeOnEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    consumeKey(event.nativeEvent);
    terminal.closeFind();
  };

  return (
    <div role="search" className="find-bar raised" onKeyDown={closeOnEscape}>
      <input
        ref={field}
        aria-label="Find in terminal"
        aria-invalid={!isValid(query)}
        placeholder="Find"
        spellCheck={false}
        value={query.text}
        onChange={(event) => setQuery({ ...query, text: event.target.value })}
        onKeyDown={stepOnEnter}
      />
      <output>{describe(query, matches)}</output>
      {/* The field keeps the keyboard, so that Enter still steps after a click. */}
      <div className="find-buttons" onMouseDown={(event) => event.preventDefault()}>
        <IconButton label="Match case" icon={CaseSensitive} {...toggle("caseSensitive")} />
        <IconButton label="Regular expression" icon={Regex} {...toggle("regex")} />
        <IconButton label="Previous match" icon={ArrowUp} onClick={() => step("older")} />
        <IconButton label="Next match" icon={ArrowDown} onClick={() => step("newer")} />
        <IconButton label="Close find" icon={X} onClick={() => terminal.closeFind()} />
      </div>
    </div>
  );
}

function describe(query: Query, { count, current }: Matches): string {
  if (!query.text) return "";
  if (!isValid(query)) return "Bad pattern";
  if (count === 0) return "No matches";
  const total = count < MOST_MATCHES ? String(count) : `${MOST_MATCHES}+`;
  return current < 0 ? total : `${current + 1} of ${total}`;
}
