// Finds a file by a few of its letters. It runs at each key over every path, so it allocates little.

export interface Wanted {
  words: string[];
  line?: number;
  column?: number;
}

const MOST_FOUND = 50;

/** Reads `name`, `name:line` and `name:line:column`, as compilers print them. */
export function parseWanted(query: string): Wanted {
  const [, name = "", line, column] = /^(.*?)(?::(\d*)(?::(\d*))?:?)?$/s.exec(query.trim()) ?? [];
  const words = name.toLowerCase().replace(/^\.\//, "").split(/\s+/).filter(Boolean);
  return {
    words,
    line: line ? Number(line) : undefined,
    column: column ? Number(column) : undefined,
  };
}

/** Returns a search of `paths`, which gives the best first. Every word must match. */
export function pathFinder(paths: string[]): (words: string[]) => string[] {
  const lowered = paths.map((path) => path.toLowerCase());
  const names = lowered.map((path) => path.lastIndexOf("/") + 1);
  return (words) => {
    const best: { at: number; cost: number }[] = [];
    lowered.forEach((path, at) => {
      const cost = costOf(path, names[at] ?? 0, words);
      if (cost >= (best[MOST_FOUND - 1]?.cost ?? Infinity)) return;
      best.splice(best.findLastIndex((other) => other.cost <= cost) + 1, 0, { at, cost });
      best.length = Math.min(best.length, MOST_FOUND);
    });
    return best.flatMap(({ at }) => paths[at] ?? []);
  };
}

/** Lower is better, and a shorter path wins between equals. `name` is where its last part starts. */
function costOf(path: string, name: number, words: string[]): number {
  let cost = path.length / 1000;
  for (const word of words) {
    cost += costOfWord(path, name, word);
    if (cost === Infinity) break;
  }
  return cost;
}

function costOfWord(path: string, name: number, word: string): number {
  const inPath = gaps(path, word, 0);
  if (inPath === Infinity) return inPath;
  if (path.startsWith(word, name)) return (path[name + word.length] ?? ".") === "." ? 0 : 1;
  if (path.includes(word, name)) return 2;
  if (path.includes(word)) return 3;
  return 4 + Math.min(gaps(path, word, name), 2 + inPath);
}

/** How often the word's letters are apart in the path; infinite if they are not all there. */
function gaps(path: string, word: string, from: number): number {
  let next = from;
  let count = 0;
  for (let letter = 0; letter < word.length; letter += 1) {
    const at = path.indexOf(word.charAt(letter), next);
    if (at < 0) return Infinity;
    if (at > next) count += 1;
    next = at + 1;
  }
  return count;
}
