import { Button } from "../design/Button";
import { Dialog } from "../dialogs/Dialog";
import { closeDialog } from "../dialogs/store";
import { useSubmit } from "../dialogs/useSubmit";
import { shownName } from "../files/paths";
import { closeView } from "../views/actions";
import type { FileId } from "./drafts";
import { write } from "./saving";
import { draftOf, dropDraft } from "./store";

export function UnsavedDialog({ file }: { file: FileId }) {
  const name = shownName(file.path);
  const { pending, error, submit } = useSubmit(`Could not save ${name}`);
  const close = () => closeView(file.task, { kind: "file", path: file.path });
  const saveAndClose = async () => {
    await write(file);
    // The user may have left the dialog, and typed on.
    if (!draftOf(file)) close();
  };
  const discard = () => {
    closeDialog();
    close();
    dropDraft(file);
  };
  return (
    <Dialog
      title={`Save “${name}”?`}
      description="It has changes that are not saved."
      error={error}
      submit={{ label: "Save", run: () => submit(saveAndClose), disabled: pending }}
      aside={<Button onClick={discard}>Discard my changes</Button>}
    />
  );
}
