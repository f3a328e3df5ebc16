/**
 * What Up (1) or Down (-1) puts in a prompt field, if anything. It acts only on an empty field or
 * an unchanged prompt from the history, so it can never cost the user a draft.
 */
export function recall(history: string[], text: string, step: 1 | -1): string | undefined {
  const steps = ["", ...history];
  const index = steps.indexOf(text);
  return index < 0 ? undefined : steps[index + step];
}

/** Adds an earlier prompt to what has been typed. */
export function appended(text: string, earlier: string): string {
  return text.trim() ? `${text.trimEnd()}\n\n${earlier}` : earlier;
}
