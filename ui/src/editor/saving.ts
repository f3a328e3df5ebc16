import { create } from "zustand";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import { queryClient } from "../api/queries";
import { shownName } from "../files/paths";
import { documentQuery } from "../files/queries";
import { dismissToast, showFailure } from "../toasts/show";
import type { FileId } from "./drafts";
import { draftOf, dropDraft, setDraft } from "./store";

export const keyOf = ({ task, path }: FileId) => `${task}/${path}`;

/** The last write that was asked for, by file, until it ends. */
const useWrites = create<Record<string, Promise<void>>>(() => ({}));

/** A write of one's own can be read back before it is answered, and would look like a clash. */
export const useIsSaving = (file: FileId) => useWrites((writes) => keyOf(file) in writes);

/**
 * Writes the draft, if there is one, and rejects if the file is not the one that it started from.
 * `over` is another version that the user has agreed to replace; null for a file that has gone.
 */
export function write(file: FileId, over?: string | null): Promise<void> {
  const key = keyOf(file);
  const run = () => writeNow(file, over);
  const writing = (useWrites.getState()[key]?.then(run, run) ?? run()).finally(() => {
    const { [key]: last, ...others } = useWrites.getState();
    if (last === writing) useWrites.setState(others, true);
  });
  useWrites.setState({ [key]: writing });
  return writing;
}

async function writeNow({ task, path }: FileId, over?: string | null): Promise<void> {
  const sent = draftOf({ task, path });
  if (!sent) return;
  const { text } = sent;
  const { queryKey } = documentQuery(task, path);
  try {
    const expected = over === undefined ? sent.version : over;
    const version = await call("document.write", { task, path, text, version: expected });
    // Not through the query, whose reads an event may cancel. The last read below reports a failure.
    const remade = over === null && (await call("document.read", { task, path }).catch(() => null));
    // A read from before the write would bring the old text back.
    await queryClient.cancelQueries({ queryKey });
    queryClient.setQueryData(queryKey, (disk) =>
      disk?.kind === "text" ? { ...disk, text, version } : remade || disk,
    );
    const draft = draftOf(sent);
    if (draft?.text === text) dropDraft(draft);
    else if (draft) setDraft({ ...draft, version });
  } finally {
    await queryClient.invalidateQueries({ queryKey });
  }
}

/** As `write`, but shows its failure. A clash has a banner of its own. */
export async function save(file: FileId, over?: string | null): Promise<void> {
  const id = `save ${keyOf(file)}`;
  try {
    await write(file, over);
    dismissToast(id);
  } catch (thrown) {
    if (toApiError(thrown).kind !== "conflict" || over !== undefined)
      showFailure(`Could not save ${shownName(file.path)}`, thrown, { id });
  }
}
