import { defaultFilter } from "cmdk";

export interface Findable {
  /** Stays the same between launches, so that it can be remembered. */
  id: string;
  section: string;
  label: string;
  /** Shown beside the label, and searched too. */
  detail?: string;
  /** Searched, and not shown. */
  keywords?: string;
}

const MOST_MATCHES = 50;
const MOST_RECENT = 5;

/** Below this, a match is letters scattered through unrelated words. */
const WEAKEST_MATCH = 0.003;
/** The scorer's time grows with the query, and nothing longer names anything. */
const LONGEST_QUERY = 64;

const OUTSIDE_LABEL = 0.7;
const RECENT_BONUS = 0.15;

/** The best matches first. Between matches that are about as good, the more recent. */
export function rank<Item extends Findable>(
  items: Item[],
  query: string,
  recent: string[],
): Item[] {
  if (query.length > LONGEST_QUERY) return [];
  const bonus = ({ id }: Item) => {
    const age = recent.indexOf(id);
    return age < 0 ? 1 : 1 + RECENT_BONUS * (1 - age / recent.length / 2);
  };
  return items
    .map((item) => ({ item, score: score(item, query) * bonus(item) }))
    .filter((match) => match.score >= WEAKEST_MATCH)
    .toSorted((a, b) => b.score - a.score)
    .slice(0, MOST_MATCHES)
    .map(({ item }) => item);
}

/** The query as a whole in the label, or else each of its words anywhere, in any order. */
function score({ label, detail = "", keywords = "" }: Findable, query: string): number {
  const texts = [label, detail, keywords];
  const words = query
    .split(/\s+/)
    .map((word) => Math.max(...texts.map((text) => defaultFilter(text, word))));
  return Math.max(defaultFilter(label, query), Math.min(...words) * OUTSIDE_LABEL);
}

/** For an empty query: the latest choices that still apply, in a section of their own. */
export function recentFirst<Item extends Findable>(items: Item[], recent: string[]): Item[] {
  const latest = recent
    .flatMap((id) => items.find((item) => item.id === id) ?? [])
    .slice(0, MOST_RECENT);
  const rest = items.filter((item) => !latest.includes(item));
  return [...latest.map((item) => ({ ...item, section: "Recent" })), ...rest];
}
