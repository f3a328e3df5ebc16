import type { Random } from "../../conformance/programs.ts";
import type { ErrorKind } from "../../ui/src/api/generated.ts";
import type { Stage } from "./stage.ts";

export interface Moment {
  stage: Stage;
  random: Random;
  /** Whether to look for the news in the window too, which is slower than asking the core. */
  isWatched: boolean;
}

/** Checks that the user was told. It runs once the user's calls have ended. */
export type Aftermath = () => Promise<void>;

export interface Fault {
  name: string;
  /** The kinds of refusal that it may cause. */
  excuses: ErrorKind[];
  /** Runs before the user starts. */
  prepare?: (moment: Moment) => Promise<void> | void;
  /** Does the harm while the user is at work, and takes away whatever would go on doing it. */
  strike: (moment: Moment) => Promise<Aftermath>;
}
