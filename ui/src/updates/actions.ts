import { toApiError } from "../api/errors";
import type { ApiError, NewRelease, UpdateProgress } from "../api/generated";
import { checkForUpdate, installUpdate, restartWindow } from "../api/window";
import { ON_WINDOWS } from "../app/platform";
import { draftsThatFit } from "../editor/drafts";
import { shownPath } from "../files/paths";
import { saveLayoutNow } from "../layout/persistence";
import { changeLayout, useLayout } from "../layout/store";
import { type Update, useUpdate } from "./store";

const set = (update: Update) => useUpdate.setState(update, true);

const isBusy = () => ["checking", "installing", "installed"].includes(useUpdate.getState().step);

export async function check(): Promise<void> {
  if (isBusy()) return;
  set({ step: "checking" });
  // One that fails counts too, or a server in trouble would be asked all day.
  changeLayout({ updatesCheckedAt: Date.now() });
  try {
    const found = await checkForUpdate();
    changeLayout({ releaseFound: found?.release ?? null });
    set(found ? { step: "available", found } : { step: "current" });
  } catch (thrown) {
    set({ step: "check-failed", error: toApiError(thrown) });
  }
}

export async function install(found: NewRelease): Promise<void> {
  if (isBusy()) return;
  const show = (progress: UpdateProgress) => set({ step: "installing", found, progress });
  show({ type: "downloading", bytes: 0, total: null });
  try {
    // There the installer ends the window.
    if (ON_WINDOWS) await saveWork();
    // Progress has a channel of its own, and can arrive after the outcome.
    await installUpdate((progress) => useUpdate.getState().step === "installing" && show(progress));
    set({ step: "installed", release: found.release });
  } catch (thrown) {
    set({ step: "install-failed", found, error: toApiError(thrown) });
  }
}

/** Asks first, as the fault may have been the manifest's. Another release is only offered. */
export async function installAgain({ release }: NewRelease): Promise<void> {
  await check();
  const update = useUpdate.getState();
  if (update.step === "available" && update.found.release === release) await install(update.found);
}

/** Rejects, and leaves the window open, if that would lose something. */
export async function restart(): Promise<void> {
  await saveWork();
  await restartWindow();
}

async function saveWork(): Promise<void> {
  const { drafts } = useLayout.getState();
  const kept = draftsThatFit(drafts);
  const paths = drafts.filter((draft) => !kept.includes(draft)).map(({ path }) => shownPath(path));
  if (paths.length > 0) {
    throw {
      kind: "limit",
      message: `the unsaved changes to ${paths.join(", ")} are too large to outlast the window`,
      remedy: "save or discard them, then try again",
    } satisfies ApiError;
  }
  await saveLayoutNow();
}
