import { type KeyboardEvent, type MouseEvent, useEffect, useRef, useState } from "react";
import type { Request } from "../api/generated";
import { answer } from "./actions";
import { isAimed, type Press, SETTLE_MS } from "./request";

/**
 * For the buttons that answer a request, around which `watching` goes. They take no press that
 * began before they had been seen, counted from when their component was mounted.
 */
export function useAnswering(request: Request, onAnswer?: (taken: Promise<boolean>) => void) {
  const [shownAt] = useState(() => performance.now());
  const [stage, setStage] = useState<"settling" | "open" | "answered">("settling");
  const press = useRef<Press>(undefined);
  useEffect(() => {
    const timer = setTimeout(setStage, SETTLE_MS, "open");
    return () => clearTimeout(timer);
  }, []);
  const send = async (allow: boolean, option?: string) => {
    setStage("answered");
    const taken = answer(request, allow, option);
    onAnswer?.(taken);
    if (!(await taken)) setStage("open");
  };
  const answerOnClick = (allow: boolean, option?: string) => (event: MouseEvent) => {
    // A screen reader clicks with no press before it.
    const began = press.current ?? (event.detail === 0 ? now(false) : undefined);
    press.current = undefined;
    if (event.detail < 2 && isAimed(began, shownAt)) void send(allow, option);
  };
  const watching = {
    onPointerDownCapture: () => (press.current = now(false)),
    onKeyDownCapture: ({ repeat }: KeyboardEvent) => (press.current = now(repeat)),
  };
  return { isOpen: stage === "open", watching, answerOnClick };
}

const now = (repeated: boolean): Press => ({ at: performance.now(), repeated });
