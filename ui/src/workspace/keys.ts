/**
 * For a key that hands the keyboard to a terminal: keeps the rest of that press, with its repeats
 * and release, from the program. A stray Escape interrupts an agent, and a stray Enter answers it.
 */
export function consumeKey(press: KeyboardEvent): void {
  const held = new AbortController();
  const swallow = (event: KeyboardEvent) => {
    if (event.code !== press.code) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "keyup") held.abort();
  };
  swallow(press);
  window.addEventListener("keydown", swallow, { capture: true, signal: held.signal });
  window.addEventListener("keyup", swallow, { capture: true, signal: held.signal });
  window.addEventListener("blur", () => held.abort(), { signal: held.signal });
}
