import { useState } from "react";
import { call } from "../api/call";
import type { Session } from "../api/generated";
import { Dialog } from "../dialogs/Dialog";
import { RenameDialog } from "../dialogs/RenameDialog";
import { closeDialog } from "../dialogs/store";
import { ChildrenChoice, STOPPING } from "../tasks/ChildrenChoice";
import { useFacts } from "../workspace/current";
import { closeSession, restartSession, stopChild } from "./actions";
import { childrenAtWork } from "./children";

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
  const { facts } = useFacts();
  const children = facts ? childrenAtWork(session, facts.tasks, facts.sessions) : [];
  const [stops, setStops] = useState<boolean>();
  const close = async () => {
    // First, so that it cannot answer their ends by starting more.
    await closeSession(session);
    if (stops) await Promise.all(children.map(stopChild));
  };
  const asks = children.length > 0;
  const effect =
    session.status === "running"
      ? "It is still running. Closing stops it and the programs that it started."
      : "It has ended.";
  return (
    <Dialog
      title={`Close “${session.name}”?`}
      description={effect}
      submit={{
        label: "Close session",
        run: leavingDialog(close, session),
        disabled: asks && stops === undefined,
      }}
    >
      {asks && (
        <ChildrenChoice
          wording={STOPPING}
          descendants={children}
          closes={stops}
          onChange={setStops}
        />
      )}
    </Dialog>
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
