import { save } from "@tauri-apps/plugin-dialog";
import { create } from "zustand";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { ApiError, UsageFilter } from "../api/generated";
import { useDialog } from "../dialogs/store";
import { showFailure, showToast } from "../toasts/show";
import { useToday } from "./today";

export type Export =
  | { state: "none" | "saving" }
  | { state: "saved"; file: string }
  | { state: "failed"; error: ApiError };

export const useExport = create<Export>(() => ({ state: "none" }));

export const EXPORT_FAILED = "Could not export the usage";

/** The outcome shows in the cost view, which would cover a toast, or else in a toast. */
export async function exportUsage(filter: UsageFilter): Promise<void> {
  // The system's dialog is not modal on Linux.
  if (useExport.getState().state === "saving") return;
  useExport.setState({ state: "saving" }, true);
  const outcome = await saveCsv(filter);
  const inView = useDialog.getState()?.kind === "cost";
  useExport.setState(inView ? outcome : { state: "none" }, true);
  if (inView) return;
  if (outcome.state === "saved") showToast({ title: "Exported the usage", lines: [outcome.file] });
  if (outcome.state === "failed") showFailure(EXPORT_FAILED, outcome.error);
}

export function forgetExport(): void {
  if (useExport.getState().state !== "saving") useExport.setState({ state: "none" }, true);
}

async function saveCsv(filter: UsageFilter): Promise<Export> {
  try {
    const file = await save({
      title: "Export usage",
      defaultPath: `berth-usage-${filter.period ?? "all"}-${useToday.getState()}.csv`,
      filters: [{ name: "CSV", extensions: ["csv"] }],
    });
    if (file === null) return { state: "none" };
    await call("usage.export", { filter, file });
    return { state: "saved", file };
  } catch (thrown) {
    return { state: "failed", error: toApiError(thrown) };
  }
}
