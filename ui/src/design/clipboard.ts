import { writeClipboard } from "../api/window";
import { showFailure } from "../toasts/show";

/** Resolves with whether the text was copied, having said so if it was not. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await writeClipboard(text);
    return true;
  } catch (error) {
    showFailure("Could not copy", error);
    return false;
  }
}
