import { AlarmClock, Check, type LucideIcon } from "lucide-react";
import { memo, type MouseEvent, useLayoutEffect, useRef, useState } from "react";
import { describeLimit } from "../activity/states";
import type { Request, Session } from "../api/generated";
import { Elapsed } from "../design/Elapsed";
import { spoken, StatusMark, StatusWord } from "../design/Status";
import { MachineTag } from "../machines/MachineTag";
import { onMachine } from "../machines/standing";
import { Row } from "../sidebar/Row";
import { showSession } from "../workspace/navigation";
import { canDismiss, dismiss, inboxMenu, review, SNOOZE, snooze } from "./actions";
import { Answers } from "./Answers";
import { useHeldHeight } from "./holding";
import { reveal } from "./request";
import { sessionStatus } from "../sessions/status";
import { isSnoozed, needsUser } from "./waiting";

/** Far more than a row can show, so text that is cut here never looks whole. */
const MOST_LAID_OUT = 600;

interface Props {
  /** Undefined if it was closed while its row was held. */
  session: Session | undefined;
  title: string;
  /** Changes when the row may have moved. */
  above: string;
  held: boolean;
}

export const InboxRow = memo(function InboxRow({ session, title, above, held }: Props) {
  const slot = useRef<HTMLDivElement>(null);
  useHeldHeight(slot, held);
  const asks = Boolean(session?.activity.request);
  // A held row cannot grow to make room for a request.
  const [roomy, setRoomy] = useState(asks);
  if (!held && roomy !== asks) setRoomy(asks);
  return (
    <div className="inbox-slot" role="presentation" ref={slot}>
      {session && <Entry {...{ session, title, above, roomy }} />}
    </div>
  );
});

type EntryProps = Pick<Props, "title" | "above"> & { session: Session; roomy: boolean };

function Entry({ session, title, above, roomy }: EntryProps) {
  const { request, needs_user_since: since } = session.activity;
  const status = sessionStatus(session);
  const waits = needsUser(session);
  const snoozeIt = () => void snooze(session, SNOOZE.seconds);
  const dismissIt = () => void (canDismiss(session) && dismiss(session));
  return (
    <Row
      level={1}
      selected={false}
      className="row inbox-row"
      aria-label={`${onMachine(title, session.machine)}, ${spoken(status)}`}
      data-waiting={session.id}
      data-left={!waits || undefined}
      menu={waits ? inboxMenu(session) : []}
      onOpen={() => showSession(session)}
      keys={{ ArrowRight: () => review(session), s: snoozeIt, Delete: dismissIt }}
    >
      <div className="inbox-line">
        <StatusMark tone={status.tone} />
        <span className="grow truncate inbox-title">{title}</span>
        <MachineTag machine={session.machine} />
        {waits && (
          <span className="inbox-tools" {...KEEP_TO_ITSELF}>
            {canDismiss(session) && <Tool label="Dismiss" icon={Check} run={dismissIt} />}
            <Tool label={SNOOZE.label} icon={AlarmClock} run={snoozeIt} />
          </span>
        )}
        {waits && since !== null && <Elapsed since={since} />}
      </div>
      {waits && request && roomy ? (
        <Asking key={request.id} onReview={() => review(session)} {...{ request, above }} />
      ) : (
        <div className="inbox-line inbox-detail">
          <StatusWord {...status} />
          <span className="truncate">{detailOf(session)}</span>
        </div>
      )}
    </Row>
  );
}

function detailOf(session: Session): string | undefined {
  if (isSnoozed(session)) return "Snoozed";
  if (!needsUser(session)) return undefined;
  return describeLimit(session.activity) ?? session.activity.detail?.slice(0, MOST_LAID_OUT);
}

/** A button in a row neither opens the row nor takes the keyboard from the terminal. */
const KEEP_TO_ITSELF = {
  onClick: (event: MouseEvent) => event.stopPropagation(),
  onMouseDown: (event: MouseEvent) => event.preventDefault(),
};

function Tool({ label, icon: Icon, run }: { label: string; icon: LucideIcon; run: () => void }) {
  const named = { "aria-label": label, title: label };
  return (
    <button type="button" className="icon-button" tabIndex={-1} onClick={run} {...named}>
      <Icon />
    </button>
  );
}

interface AskingProps {
  request: Request;
  above: string;
  onReview: () => void;
}

/** Offers Approve only while all of the action can be read in the row. */
function Asking({ request, above, onReview }: AskingProps) {
  const action = useRef<HTMLElement>(null);
  const [fits, setFits] = useState(false);
  useLayoutEffect(() => {
    const element = action.current;
    if (!element) return undefined;
    const measure = () => setFits(element.scrollHeight <= element.clientHeight);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  const whole = fits && !request.is_cut && request.action.length <= MOST_LAID_OUT;
  return (
    <>
      <div className="inbox-action">
        <code ref={action}>{reveal(request.action.slice(0, MOST_LAID_OUT))}</code>
      </div>
      <div className="inbox-line inbox-detail">
        <span className="grow truncate" title={request.tool}>
          {reveal(request.tool)}
        </span>
        <div {...KEEP_TO_ITSELF}>
          <Answers
            key={`${whole} ${above}`}
            request={request}
            tabIndex={-1}
            onReview={whole ? undefined : onReview}
          />
        </div>
      </div>
    </>
  );
}
