import { type ISearchOptions, SearchAddon } from "@xterm/addon-search";
import type { TerminalView } from "../view";

/** Each highlight is an element, so their number is bounded. */
export const MOST_MATCHES = 1000;
const TYPING_MS = 120;

export interface Query {
  text: string;
  caseSensitive: boolean;
  regex: boolean;
}

export interface Matches {
  count: number;
  /** From 0, or -1 if the current match is not among those counted. */
  current: number;
}

/** terminal.css tints each match. The addon's own tints cannot be colours of the theme. */
const DECORATIONS: ISearchOptions["decorations"] = {
  activeMatchBorder: "var(--warning)",
  matchOverviewRuler: "transparent",
  activeMatchColorOverviewRuler: "transparent",
};

export function isValid({ text, regex }: Query): boolean {
  try {
    return !regex || Boolean(new RegExp(text));
  } catch {
    return false;
  }
}

/** Searches one terminal from its end, for as long as the find bar is open. */
export class Finder {
  readonly #view: TerminalView;
  readonly #addon = new SearchAddon({ highlightLimit: MOST_MATCHES });
  readonly #onMatches: (matches: Matches) => void;
  readonly #unsubscribe: () => void;
  #query: Query | undefined;
  #typing: number | undefined;

  constructor(view: TerminalView, onMatches: (matches: Matches) => void) {
    this.#view = view;
    this.#onMatches = onMatches;
    view.xterm.loadAddon(this.#addon);
    this.#addon.onDidChangeResults(({ resultCount, resultIndex }) =>
      onMatches({ count: resultCount, current: resultIndex }),
    );
    this.#unsubscribe = view.state.subscribe(({ whole }, before) => {
      if (whole && !before.whole && this.#query) this.#search(this.#query);
    });
    void view.loadScrollback();
  }

  /** Each search reads the whole scrollback, so it waits for a pause in the typing. */
  searchSoon(query: Query): void {
    clearTimeout(this.#typing);
    this.#query = query;
    this.#typing = setTimeout(() => this.#search(query), TYPING_MS);
  }

  #search(query: Query): void {
    clearTimeout(this.#typing);
    this.#typing = undefined;
    this.#query = query.text && isValid(query) ? query : undefined;
    this.#addon.clearDecorations();
    if (this.#query) return this.step("older");
    this.#view.xterm.clearSelection();
    this.#onMatches({ count: 0, current: -1 });
  }

  step(towards: "older" | "newer"): void {
    if (!this.#query) return;
    if (this.#typing !== undefined) return this.#search(this.#query);
    const { text, ...rules } = this.#query;
    const options = { ...rules, decorations: DECORATIONS };
    if (towards === "older") this.#addon.findPrevious(text, options);
    else this.#addon.findNext(text, options);
  }

  dispose(): void {
    clearTimeout(this.#typing);
    this.#unsubscribe();
    this.#addon.dispose();
  }
}
