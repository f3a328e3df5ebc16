import "../scripts/verbatim.css";
import { ShieldAlert } from "lucide-react";
import { useEffectEvent, useLayoutEffect, useRef } from "react";
import type { Request, RequestOption } from "../api/generated";
import { Button } from "../design/Button";
import { Answers } from "../inbox/Answers";
import { reveal } from "../inbox/request";
import { useAnswering } from "../inbox/useAnswering";
import type { Viewport } from "./viewport";

interface Props {
  request: Request;
  viewport: Viewport;
  /** It is about to go, and has the keyboard. */
  onLeave: () => void;
}

/** Never takes the keyboard: Shift+Tab reaches it from the message. Each request needs a new `key`. */
export function Permission({ request, viewport, onLeave }: Props) {
  const { tool, action, is_cut, item, options } = request;
  const card = useRef<HTMLElement>(null);
  const leave = useEffectEvent(onLeave);
  useLayoutEffect(() => {
    const element = card.current;
    return () => {
      if (element?.contains(document.activeElement)) leave();
    };
  }, []);
  return (
    <section ref={card} className="permission" aria-label="Permission">
      <header className="item-line">
        <ShieldAlert />
        <h2 className="grow truncate">
          <output>
            Needs approval <span className="muted">{reveal(tool)}</span>
          </output>
        </h2>
        {item !== null && (
          <Button variant="quiet" onClick={() => viewport.reveal(item)}>
            Show the call
          </Button>
        )}
      </header>
      <pre className="verbatim selectable" tabIndex={0}>
        {reveal(action)}
      </pre>
      {is_cut && <p className="hint">This is only its beginning. The call has all of it.</p>}
      {options.length > 0 ? <Options request={request} /> : <Answers request={request} />}
    </section>
  );
}

function Options({ request }: { request: Request }) {
  const { isOpen, watching, answerOnClick } = useAnswering(request);
  const usual = request.options.find(({ allows, is_lasting }) => allows && !is_lasting);
  const option = (each: RequestOption) => (
    <Button
      key={each.id}
      variant={each === usual ? "primary" : "plain"}
      title={each.is_lasting ? "It also answers later requests" : undefined}
      disabled={!isOpen}
      onClick={answerOnClick(each.allows, each.id)}
    >
      {reveal(each.name)}
    </Button>
  );
  return (
    <div className="actions" {...watching}>
      {request.options.map(option)}
    </div>
  );
}
