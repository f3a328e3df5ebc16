import { call } from "../../api/call";
import type { Session } from "../../api/generated";
import { remember } from "../../api/queries";
import { closeDialog } from "../../dialogs/store";
import { openAddress } from "../../machines/forward";
import { machineOfSession } from "../../machines/whereabouts";
import { showFailure } from "../../toasts/show";
import { showSession } from "../../workspace/navigation";
import { type FileTarget, fileInUrl } from "./mentions";

/** Where a link leads. */
export type Target = { url: string } | FileTarget;

export function targetOfUrl(url: string): Target {
  return fileInUrl(url) ?? { url };
}

export function addressOf(target: Target): string {
  if (!("url" in target))
    return [target.name, target.line, target.column].filter(Boolean).join(":");
  try {
    // As a browser will read it: a look-alike host shows as punycode, and a name before @ is gone.
    return Object.assign(new URL(target.url), { username: "", password: "" }).href;
  } catch {
    return target.url;
  }
}

export async function openTarget(session: string, target: Target): Promise<void> {
  try {
    if ("url" in target) return await openAddress(target.url, machineOfSession(session));
    showEditor(await call("file.open", { session, ...target }));
  } catch (error) {
    showFailure("Could not open the link", error);
  }
}

/** An editor with a window of its own is no session. */
export function showEditor(editor: Session | null): void {
  if (!editor) return;
  remember("sessions", editor);
  closeDialog();
  showSession(editor);
}
