import { useSyncExternalStore } from "react";
import { briefDuration, clockTime } from "./time";

const TICK_MS = 60_000;

const readers = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

const tick = () => readers.forEach((reader) => reader());

/** One timer serves them all, and runs only while one of them can be seen. */
function keepTime(): void {
  const wanted = readers.size > 0 && !document.hidden;
  if (wanted === (timer !== undefined)) return;
  clearInterval(timer);
  timer = wanted ? setInterval(tick, TICK_MS) : undefined;
  tick();
}

function subscribe(reader: () => void): () => void {
  readers.add(reader);
  document.addEventListener("visibilitychange", keepTime);
  keepTime();
  return () => {
    readers.delete(reader);
    if (readers.size === 0) document.removeEventListener("visibilitychange", keepTime);
    keepTime();
  };
}

export function Elapsed({ since }: { since: number }) {
  const text = useSyncExternalStore(subscribe, () => briefDuration(Date.now() - since));
  return (
    <span className="status-word" title={`Since ${clockTime(since)}`}>
      {text}
    </span>
  );
}
