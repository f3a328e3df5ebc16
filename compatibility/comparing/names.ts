import { rewritten } from "./json.ts";

/** Berth's ids, of which a request's ends in a number, and git's. */
const NAME = /\b([a-z]-[0-9a-z]{12}(?:\.\d+)?|c-[0-9a-z]{20}|[0-9a-f]{40})\b/g;
const PID = /(?<="pid":)\d+/g;

/** What each id or pid of a recording has become in this run. */
export class Names {
  constructor(private known = new Map<string, string>()) {}

  /** Whether the texts are the same but for their ids, each of which stands for one other. */
  agree(recorded: string, today: string): boolean {
    const [parts, others] = [recorded.split(NAME), today.split(NAME)];
    const fits = (part: string, index: number) =>
      index % 2 === 0 ? part === others[index] : this.#bind(part, others[index] ?? "");
    return parts.length === others.length && parts.every(fits);
  }

  notePid(recorded: number, today: number): void {
    this.known.set(String(recorded), String(today));
  }

  translate<T>(recorded: T): T {
    const now = (name: string) => this.known.get(name) ?? name;
    return rewritten(recorded, (text) => text.replace(NAME, now).replace(PID, now));
  }

  /** Keeps what `compare` has learnt only if it finds no difference. */
  attempt(compare: (draft: Names) => string[]): string[] {
    const draft = new Names(new Map(this.known));
    const differences = compare(draft);
    if (differences.length === 0) this.known = draft.known;
    return differences;
  }

  #bind(recorded: string, today: string): boolean {
    if (!this.known.has(recorded)) this.known.set(recorded, today);
    return this.known.get(recorded) === today;
  }
}
