import "./message.css";
import { ArrowUp, Square } from "lucide-react";
import type { FormEvent } from "react";
import { useStore } from "zustand";
import { interrupt } from "../../activity/actions";
import { isInTurn } from "../../activity/states";
import { call } from "../../api/call";
import type { Session } from "../../api/generated";
import { historyQuery, queryClient } from "../../api/queries";
import { Button, IconButton } from "../../design/Button";
import { draftOf, setDraftText, useDraftText } from "../../prompts/drafts";
import { appended } from "../../prompts/recall";
import { seatOf } from "../../sessions/tabs";
import { showFailure } from "../../toasts/show";
import type { Viewport } from "../viewport";
import { ContextMeter, Picker } from "./Controls";
import { MessageField } from "./MessageField";

/** Its text is the session's draft, which "Write a prompt" shows too. */
export function MessageBox({ session, viewport }: { session: Session; viewport: Viewport }) {
  const text = useDraftText(seatOf(session));
  const controls = useStore(viewport.feed.state, ({ held }) => held?.controls);
  const context = useStore(viewport.feed.state, ({ held }) => held?.context);
  const inTurn = isInTurn(session.activity);
  const isBlank = text.trim() === "";
  const onSubmit = (event: FormEvent) => {
    event.preventDefault();
    if (isBlank) return;
    viewport.showLatest();
    void send(session, text.trim());
  };
  return (
    <form className="message-box" onSubmit={onSubmit}>
      <MessageField
        {...{ session, text }}
        commands={controls?.commands}
        placeholder={inTurn ? "Queue a message" : `Message ${session.name}`}
      />
      <div className="message-tools">
        <div className="message-pickers grow">
          {controls?.pickers.map((picker) => (
            <Picker key={picker.id} session={session.id} picker={picker} />
          ))}
        </div>
        {context && <ContextMeter {...context} />}
        <div className="message-buttons" onMouseDown={(event) => event.preventDefault()}>
          {inTurn && (
            <Button variant="quiet" onClick={() => void interrupt(session)}>
              <Square />
              Stop
              <kbd aria-hidden>Esc</kbd>
            </Button>
          )}
          <IconButton
            type="submit"
            label={inTurn ? "Queue" : "Send"}
            icon={ArrowUp}
            aria-disabled={isBlank}
          />
        </div>
      </div>
    </form>
  );
}

/** The field is free for the next message at once, and a failure puts this one back. */
async function send(session: Session, text: string): Promise<void> {
  const seat = seatOf(session);
  setDraftText(seat, "");
  try {
    await call("prompt.queue", { session: session.id, text });
    void queryClient.invalidateQueries({ queryKey: historyQuery.queryKey });
  } catch (error) {
    const since = draftOf(seat).text;
    setDraftText(seat, since ? appended(text, since) : text);
    showFailure("The prompt was not queued, and is kept as a draft", error);
  }
}
