import { serially } from "../api/serially";

function join(chunks: Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(chunks.reduce((total, chunk) => total + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}

/** Keeps keystrokes in order: one send at a time, and what is typed meanwhile goes in the next. */
export function inputQueue(
  send: (bytes: Uint8Array) => Promise<void>,
  onFailure: (thrown: unknown) => void,
): (bytes: Uint8Array) => void {
  const waiting: Uint8Array[] = [];
  const flush = serially(() => send(join(waiting.splice(0))).catch(onFailure));
  return (bytes) => {
    waiting.push(bytes);
    flush();
  };
}

/** xterm's binary strings, such as legacy mouse reports, hold one byte in each character. */
export function binaryBytes(text: string): Uint8Array {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}
