import { create } from "zustand";

/** The item at which a conversation is to open. Its view clears this once it has gone there. */
export const useSought = create<{ session: string; item: number } | null>(() => null);
