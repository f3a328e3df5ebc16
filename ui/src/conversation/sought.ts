import { create } from "zustand";
import type { MatchedLine } from "../api/generated";

/** The item at which a conversation is to open. Its view clears this once it has gone there. */
export const useSought = create<{ session: string; item: number; line?: MatchedLine } | null>(
  () => null,
);
