import { create } from "zustand";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { ApiError, Imported } from "../api/generated";
import { count } from "../design/wording";
import { useDialog } from "../dialogs/store";
import { showToast } from "../toasts/show";
import { openCost } from "./view";

export type Import =
  | { state: "none" | "reading" }
  | { state: "done"; imported: Imported }
  | { state: "failed"; error: ApiError };

/** The latest import. It goes on when the view is closed. */
export const useImport = create<Import>(() => ({ state: "none" }));

export const IMPORT_FAILED = "Could not import the transcripts";

export async function importUsage(agent: string, path: string, machine?: string): Promise<void> {
  useImport.setState({ state: "reading" }, true);
  try {
    const imported = await call("usage.import", { agent, path: path || undefined }, machine);
    useImport.setState({ state: "done", imported }, true);
    tellIfClosed(describeImport(imported), imported.skipped.length > 0 ? "warning" : "info");
  } catch (thrown) {
    useImport.setState({ state: "failed", error: toApiError(thrown) }, true);
    tellIfClosed(IMPORT_FAILED, "danger");
  }
}

function tellIfClosed(title: string, tone: "info" | "warning" | "danger"): void {
  if (useDialog.getState()?.kind === "cost") return;
  showToast({ title, tone, action: { label: "Show", run: () => openCost({ page: "Import" }) } });
}

export function describeImport({ files, new_calls }: Imported): string {
  if (files === 0) return "No transcripts found";
  const calls = new_calls === 0 ? "No new calls" : count(new_calls, "new call");
  return `${calls} in ${count(files, "file")}`;
}
