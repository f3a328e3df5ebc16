import { type KeyboardEvent, type MouseEvent, useEffect, useRef, useState } from "react";
import type { Request } from "../api/generated";
import { Button } from "../design/Button";
import { answer } from "./actions";
import { isAimed, type Press, SETTLE_MS } from "./request";

interface Props {
  request: Request;
  /** Stands in for Approve while a part of the action is out of sight. */
  onReview?: () => void;
  onAnswer?: (taken: Promise<boolean>) => void;
  tabIndex?: number;
}

/**
 * Deny and Approve for one request. Give it a new `key` whenever the request or its place changes:
 * it then has new buttons, and takes no press that began before they had been seen.
 */
export function Answers({ request, onReview, onAnswer, tabIndex }: Props) {
  const [shownAt] = useState(() => performance.now());
  const [stage, setStage] = useState<"settling" | "open" | "answered">("settling");
  const press = useRef<Press>(undefined);
  useEffect(() => {
    const timer = setTimeout(setStage, SETTLE_MS, "open");
    return () => clearTimeout(timer);
  }, []);
  const send = async (allow: boolean) => {
    setStage("answered");
    const taken = answer(request, allow);
    onAnswer?.(taken);
    if (!(await taken)) setStage("open");
  };
  const onClick = (allow: boolean) => (event: MouseEvent) => {
    // A screen reader clicks with no press before it.
    const began = press.current ?? (event.detail === 0 ? now(false) : undefined);
    press.current = undefined;
    if (event.detail < 2 && isAimed(began, shownAt)) void send(allow);
  };
  const shared = { tabIndex, disabled: stage !== "open" };
  return (
    <div
      className="answers"
      data-request={request.id}
      onPointerDownCapture={() => (press.current = now(false))}
      onKeyDownCapture={({ repeat }: KeyboardEvent) => (press.current = now(repeat))}
    >
      <Button {...shared} onClick={onClick(false)}>
        Deny
      </Button>
      {onReview ? (
        <Button key="review" variant="primary" tabIndex={tabIndex} onClick={onReview}>
          Review
        </Button>
      ) : (
        <Button key="approve" variant="primary" {...shared} onClick={onClick(true)}>
          Approve
        </Button>
      )}
    </div>
  );
}

const now = (repeated: boolean): Press => ({ at: performance.now(), repeated });
