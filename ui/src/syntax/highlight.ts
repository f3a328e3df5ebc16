// Highlights whole files in a worker, so that no grammar can hold up the page.

import { NO_SPANS, type Source, type Spans } from "./spans";

const MOST_CHARACTERS = 1_000_000;
/** A file whose lines are this long on average is minified. */
const LONGEST_MEAN_LINE = 500;
const GIVE_UP_MS = 10_000;
/** After this, the worker ends and its grammars' memory is returned. */
const IDLE_MS = 60_000;

let worker: Worker | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let last: Promise<unknown> = Promise.resolve();

export function isWorthHighlighting(text: string, lines: number): boolean {
  return text.length <= Math.min(MOST_CHARACTERS, lines * LONGEST_MEAN_LINE);
}

/** Never fails: text that cannot be highlighted has no spans. Each caller asks for one at a time. */
export function highlight(source: Source, text: string): Promise<Spans> {
  const spans = last.then(() => ask(source, text)).catch(() => NO_SPANS);
  last = spans;
  return spans;
}

function ask(source: Source, text: string): Promise<Spans> {
  const asked = (worker ??= new Worker(new URL("./worker.ts", import.meta.url), {
    type: "module",
  }));
  return new Promise((resolve) => {
    const giveUp = () => {
      stop();
      resolve(NO_SPANS);
    };
    after(GIVE_UP_MS, giveUp);
    asked.onerror = giveUp;
    asked.onmessage = ({ data }: MessageEvent<Spans>) => {
      after(IDLE_MS, stop);
      resolve(data);
    };
    asked.postMessage([source, text]);
  });
}

function after(ms: number, act: () => void): void {
  clearTimeout(timer);
  timer = setTimeout(act, ms);
}

function stop(): void {
  clearTimeout(timer);
  worker?.terminate();
  worker = undefined;
}
