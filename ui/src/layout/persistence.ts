import { call } from "../api/call";
import { toApiError } from "../api/errors";
import { serially } from "../api/serially";
import { draftsThatFit } from "../editor/drafts";
import { dismissToast, showFailure } from "../toasts/show";
import { type Layout, parseLayout } from "./layout";
import { changeLayout, useLayout } from "./store";

const SAVE_FAILED = "layout-not-saved";

/** Undefined until it has been read, so that defaults never replace it. */
let first: Layout | undefined;
/** What the core is known to hold. */
let saved: Layout | undefined;
let lastWrite: Promise<unknown> = Promise.resolve();

async function write(): Promise<void> {
  const layout = useLayout.getState();
  if (!first || saved === layout) return;
  await call("layout.set", { layout: { ...layout, drafts: draftsThatFit(layout.drafts) } });
  saved = layout;
  dismissToast(SAVE_FAILED);
}

/** Resolves once the core holds the layout, with no older one on its way. */
export function saveLayoutNow(): Promise<void> {
  const done = lastWrite.then(write);
  lastWrite = done.catch(() => {});
  return done;
}

// Saved at once and not on a timer, as the app can be killed at any moment.
const save = serially(async () => {
  try {
    await saveLayoutNow();
  } catch (error) {
    showFailure("The layout was not saved", error, {
      id: SAVE_FAILED,
      action: { label: "Try again", run: save },
    });
  }
});

useLayout.subscribe(save);

/** Reads the layout on the first connection; on later ones, saves what has changed since. */
export async function syncLayout(): Promise<void> {
  if (first) {
    // A core that has rebuilt its database may hold an older one, without the unsaved edits.
    if (saved !== first) saved = undefined;
    return save();
  }
  try {
    changeLayout(parseLayout(await call("layout.get", {})));
  } catch (error) {
    if (toApiError(error).kind === "disconnected") throw error;
    showFailure("The saved layout could not be read", error);
  }
  first = saved = useLayout.getState();
}
