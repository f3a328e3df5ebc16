/** There can be thousands of branches or models; typing narrows them to what is drawn. */
export const MOST_SHOWN = 50;

/** The exact name first, then names that start with the query, then those that contain it. */
export function matchNames(names: string[], query: string): string[] {
  const wanted = query.trim().toLowerCase();
  const rank = (each: string) => {
    const name = each.toLowerCase();
    return name === wanted ? 0 : name.startsWith(wanted) ? 1 : 2;
  };
  return names
    .filter((name) => name.toLowerCase().includes(wanted))
    .toSorted((a, b) => rank(a) - rank(b));
}
