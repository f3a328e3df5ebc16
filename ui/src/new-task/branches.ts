/** A repository can have thousands of branches; typing narrows them to what is drawn. */
export const MOST_SHOWN = 50;

/** The exact name first, then names that start with the query, then those that contain it. */
export function matchBranches(branches: string[], query: string): string[] {
  const wanted = query.trim().toLowerCase();
  const rank = (branch: string) => {
    const name = branch.toLowerCase();
    return name === wanted ? 0 : name.startsWith(wanted) ? 1 : 2;
  };
  return branches
    .filter((branch) => branch.toLowerCase().includes(wanted))
    .toSorted((a, b) => rank(a) - rank(b));
}
