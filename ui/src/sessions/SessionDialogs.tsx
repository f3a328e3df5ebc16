import { call } from "../api/call";
import type { Session } from "../api/generated";
import { Dialog } from "../dialogs/Dialog";
import { RenameDialog } from "../dialogs/RenameDialog";
import { closeDialog } from "../dialogs/store";
import { closeSession, restartSession } from "./actions";

export function RenameSessionDialog({ session }: { session: Session }) {
  return (
    <RenameDialog
      title="Rename session"
      current={session.name}
      rename={(name) => call("session.rename", { session: session.id, name })}
    />
  );
}

/** Stopping takes a while, which the session's tab shows; the dialog does not wait. */
const leavingDialog = (work: (session: Session) => Promise<void>, session: Session) => () => {
  closeDialog();
  void work(session);
};

export function CloseSessionDialog({ session }: { session: Session }) {
  return (
    <Dialog
      title={`Close “${session.name}”?`}
      description="It is still running. Closing stops it and everything that it started."
      submit={{ label: "Close session", run: leavingDialog(closeSession, session) }}
    />
  );
}

export function RestartSessionDialog({ session }: { session: Session }) {
  return (
    <Dialog
      title={`Restart “${session.name}”?`}
      description="It is still running. Restarting stops it and starts it afresh, without its first prompt."
      submit={{ label: "Restart session", run: leavingDialog(restartSession, session) }}
    />
  );
}
