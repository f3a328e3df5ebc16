import { Dialog } from "../../dialogs/Dialog";
import { closeDialog } from "../../dialogs/store";

const MOST_SHOWN = 4000;

export function PasteDialog({ text, paste }: { text: string; paste: () => void }) {
  const lines = text.replace(/\r?\n$/, "").split(/\r\n?|\n/);
  const shown = lines.join("\n");
  const run = () => {
    closeDialog();
    paste();
  };
  return (
    <Dialog
      title={lines.length === 1 ? "Paste a line and Enter?" : `Paste ${lines.length} lines?`}
      description="This program cannot tell pasting from typing, so it may run each line at once."
      submit={{ label: "Paste", run }}
    >
      <pre className="paste-preview selectable">
        {shown.length > MOST_SHOWN ? `${shown.slice(0, MOST_SHOWN)}…` : shown}
      </pre>
    </Dialog>
  );
}
