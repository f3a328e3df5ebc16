import "./conversation.css";
import { MessageSquare } from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import { useStore } from "zustand";
import { interrupt } from "../activity/actions";
import { isInTurn } from "../activity/states";
import type { Session } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { useLink } from "../link/store";
import { isAway } from "../machines/absence";
import { dropWarning } from "../machines/localFiles";
import { usePaneFocus } from "../workspace/focus";
import { Conversation } from "./Conversation";
import { useDropTarget } from "./drop";
import type { Feed } from "./feed";
import { MessageBox } from "./message/MessageBox";
import { QueuedPrompts } from "./message/QueuedPrompts";
import { Permission } from "./Permission";
import { Progress, Trouble } from "./Standing";
import { useNewViewport } from "./useViewport";

/** Follows a session for as long as it is mounted. Only while `focused` does it take the keyboard. */
export function AgentView({ session, focused }: { session: Session; focused: boolean }) {
  const viewport = useNewViewport(session.id);
  const view = useRef<HTMLDivElement>(null);
  const dropping = useDropTarget((target) => target === session.id);
  const { request } = session.activity;
  const running = session.status === "running";
  const takeFocus = () => {
    const field = view.current?.querySelector<HTMLTextAreaElement>(".message-box textarea");
    if (!field) return focusConversation(view.current);
    if (field === document.activeElement) return;
    field.focus({ preventScroll: true });
    field.setSelectionRange(field.value.length, field.value.length);
  };
  usePaneFocus(takeFocus, focused);
  const onKeyDown = (event: KeyboardEvent) => {
    if (isCancel(event) && isInTurn(session.activity)) void interrupt(session);
    const step = pageStepOf(event);
    if (!step) return;
    event.preventDefault();
    viewport.turnPage(step);
  };
  return (
    <div
      ref={view}
      className="agent-view"
      data-takes-files={running ? session.id : undefined}
      onKeyDown={onKeyDown}
    >
      <Disconnected feed={viewport.feed} away={isAway(session)} />
      <Conversation viewport={viewport} empty={<Empty session={session} />}>
        <Progress session={session} />
      </Conversation>
      <div className="agent-dock">
        <Trouble session={session} />
        {request && <Permission key={request.id} {...{ request, viewport }} onLeave={takeFocus} />}
        <QueuedPrompts session={session} />
        {running && <MessageBox {...{ session, viewport }} />}
      </div>
      {dropping && (
        <div className="drop-target">
          <span className="raised">
            {dropWarning(session.machine) ?? "Drop to mention in the message"}
          </span>
        </div>
      )}
    </div>
  );
}

/** The conversation of a session that has been closed. */
export function AgentTranscript({ session }: { session: Session }) {
  const viewport = useNewViewport(session.id);
  return (
    <div className="agent-view" ref={focusConversation}>
      <Disconnected feed={viewport.feed} away={isAway(session)} />
      <Conversation viewport={viewport} empty={<Empty session={session} />} />
    </div>
  );
}

function focusConversation(view: HTMLElement | null): void {
  view?.querySelector<HTMLElement>(".conversation")?.focus({ preventScroll: true });
}

/** Not an Escape that closes a list or an input method. React also bubbles those of a popup. */
function isCancel({ key, repeat, nativeEvent, target, currentTarget }: KeyboardEvent): boolean {
  if (key !== "Escape" || repeat || nativeEvent.isComposing) return false;
  return !nativeEvent.defaultPrevented && target instanceof Node && currentTarget.contains(target);
}

/** From the message field, which has the keyboard nearly always. With Ctrl they go to another tab. */
function pageStepOf({ key, ctrlKey, altKey, metaKey, target }: KeyboardEvent): 1 | -1 | undefined {
  if (ctrlKey || altKey || metaKey || !(target instanceof HTMLTextAreaElement)) return undefined;
  if (key === "PageUp") return -1;
  return key === "PageDown" ? 1 : undefined;
}

/** A wait outlasts a cut link, so a machine that is away need not have caused an error. */
function Disconnected({ feed, away }: { feed: Feed; away: boolean }) {
  const error = useStore(feed.state, (state) => state.error);
  const connected = useLink(({ state }) => state === "connected");
  if (away || (error && (!connected || error.kind === "unreachable"))) {
    return (
      <output className="conversation-away hint">
        Not connected. The agent carries on, and this catches up.
      </output>
    );
  }
  if (!error) return null;
  return (
    <ErrorNotice banner title="This conversation is not up to date" error={error}>
      <Button onClick={() => feed.start()}>Try again</Button>
    </ErrorNotice>
  );
}

function Empty({ session: { name, status, activity } }: { session: Session }) {
  const starting = activity.state === "starting";
  return (
    <div className="conversation-empty">
      <MessageSquare />
      {status === "running" ? (
        <>
          <h2>{starting ? `Starting ${name}…` : `What should ${name} do?`}</h2>
          <p className="muted">
            {starting
              ? "You can write now. It is sent when the agent is ready."
              : "Type @ to mention a file, or / for the agent's commands."}
          </p>
        </>
      ) : (
        <h2>Nothing was said</h2>
      )}
    </div>
  );
}
