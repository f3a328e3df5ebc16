import { create } from "zustand";
import type { Link } from "../api/generated";
import { startCore } from "../api/window";
import { showFailure } from "../toasts/show";

export const useLink = create<Link>(() => ({ state: "connecting" }));

export function reconnect(): void {
  startCore().catch((error: unknown) => showFailure("Could not start Berth", error));
}
