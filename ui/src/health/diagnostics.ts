import { call } from "../api/call";
import { copyText } from "../design/clipboard";
import { showFailure, showToast } from "../toasts/show";

export const DIAGNOSTICS_HOLD =
  "It has figures, ids and kinds of error, and no name, path, prompt, variable or terminal text.";

export const DIAGNOSTICS_FAILED = "Could not save the diagnostics";

export async function saveDiagnostics(): Promise<void> {
  try {
    const file = await call("health.save_diagnostics", {});
    const action = { label: "Copy the path", run: () => copyText(file) };
    showToast({ title: "Saved the diagnostics", lines: [file, DIAGNOSTICS_HOLD], action });
  } catch (error) {
    showFailure(DIAGNOSTICS_FAILED, error);
  }
}
