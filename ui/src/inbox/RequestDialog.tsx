import "./inbox.css";
import { Dialog as BaseDialog } from "@base-ui/react/dialog";
import { useState } from "react";
import type { Request, Session } from "../api/generated";
import { useSought } from "../conversation/sought";
import { Button } from "../design/Button";
import { Modal } from "../dialogs/Modal";
import { closeDialog, closeDialogNow } from "../dialogs/store";
import { onMachine } from "../machines/standing";
import { showSession } from "../workspace/navigation";
import { type Facts, titleOf } from "../workspace/place";
import { Answers } from "./Answers";
import { reveal } from "./request";
import { waitingOf } from "./waiting";

interface Asked {
  session: Session;
  request: Request;
}

const askedOf = (session: Session): Asked[] =>
  session.activity.request ? [{ session, request: session.activity.request }] : [];

/**
 * Shows one request whole, and the next only after the user has answered it or asked to go on. It
 * stays open after the last, so that a second Enter cannot answer a dialog in the terminal.
 */
export function RequestDialog({ first, facts }: { first: Session; facts: Facts }) {
  const [shown, setShown] = useState<Asked | undefined>(askedOf(first)[0]);
  /** The request that was last answered here. The core may list it for a moment longer. */
  const [answered, setAnswered] = useState<string>();
  const [sending, setSending] = useState(false);
  const others = waitingOf(facts.sessions)
    .flatMap(askedOf)
    .filter(({ request }) => request.id !== answered && request.id !== shown?.request.id);
  if (!shown && others[0]) setShown(others[0]);
  const open = facts.sessions.some(({ activity }) => activity.request?.id === shown?.request.id);
  const onAnswer = async (taken: Promise<boolean>) => {
    setSending(true);
    if (await taken) {
      setAnswered(shown?.request.id);
      setShown(undefined);
    }
    setSending(false);
  };
  return (
    <Modal className="wide request" onDismiss={closeDialog}>
      {shown ? <Action key={shown.request.id} {...{ facts, ...shown }} /> : <NothingLeft />}
      <footer>
        {shown && (
          <Button variant="quiet" onClick={() => goTo(shown)}>
            Go to the session
          </Button>
        )}
        <span className="grow hint">{others.length > 0 && `${others.length} more waiting`}</span>
        {shown && (open || sending) ? (
          <Answers
            key={shown.request.id}
            request={shown.request}
            onReview={shown.request.is_cut ? () => goTo(shown) : undefined}
            onAnswer={(taken) => void onAnswer(taken)}
          />
        ) : (
          <>
            {shown && <output className="hint">It is no longer waiting for this.</output>}
            <Button onClick={() => (others[0] ? setShown(others[0]) : closeDialog())}>
              {others[0] ? "Next request" : "Done"}
            </Button>
          </>
        )}
      </footer>
    </Modal>
  );
}

/** Each request starts with the keyboard on its text, where Enter does nothing. */
const takeFocus = (element: HTMLElement | null) => element?.focus();

function Action({ session, request, facts }: Asked & { facts: Facts }) {
  return (
    <div className="dialog-body">
      <header>
        <BaseDialog.Title className="truncate">
          {onMachine(titleOf(session, facts), session.machine)}
        </BaseDialog.Title>
        <BaseDialog.Description className="muted truncate">
          {session.name} asks to use <code>{reveal(request.tool)}</code>
        </BaseDialog.Description>
      </header>
      <pre className="request-action selectable" aria-label="Action" tabIndex={0} ref={takeFocus}>
        {reveal(request.action)}
      </pre>
      {request.is_cut && (
        <p className="hint">
          This is only its beginning, so it can be approved only in its session.
        </p>
      )}
    </div>
  );
}

function NothingLeft() {
  return (
    <div className="dialog-body" tabIndex={-1} ref={takeFocus}>
      <header>
        <BaseDialog.Title>No more requests</BaseDialog.Title>
        <BaseDialog.Description className="muted">
          The next will appear here. Escape goes back.
        </BaseDialog.Description>
      </header>
    </div>
  );
}

function goTo({ session, request: { item, is_cut } }: Asked): void {
  closeDialogNow();
  if (is_cut && item !== null) useSought.setState({ session: session.id, item }, true);
  showSession(session);
}
