// A provider as its form has it. The key is never part of it.

import type {
  ApiError,
  ProviderFormat,
  ProviderPreset,
  ProviderSettings,
  ProviderTest,
} from "../api/generated";

export interface ModelDraft {
  name: string;
  window: string;
}

export interface Draft {
  name: string;
  format: ProviderFormat;
  url: string;
  variable: string;
  maxOutput: string;
  models: ModelDraft[];
}

/** What a form starts from. "Other" has no preset, and a new one is not saved. */
export interface Subject {
  name: string;
  preset?: ProviderPreset;
  saved?: ProviderSettings;
}

/** The core's own limit, which it would tell only after the key had been stored. */
const SMALLEST_WINDOW = 2048;

export function draftOf({ name, preset, saved }: Subject): Draft {
  const windowOf = (model: string) => String(saved?.context_windows[model] ?? "");
  return {
    name,
    format: saved?.format ?? preset?.format ?? "chat",
    url: saved?.url ?? preset?.url ?? "",
    variable: saved?.key_variable ?? "",
    maxOutput: String(saved?.max_output_tokens ?? ""),
    models: saved?.models.map((model) => ({ name: model, window: windowOf(model) })) ?? [],
  };
}

function invalid(message: string, remedy: string): ApiError {
  return { kind: "invalid", message, remedy };
}

function tokensIn(typed: string, what: string, least: number): number | null {
  if (!typed.trim()) return null;
  const [, digits, unit = ""] =
    /^(\d+)([km]?)$/.exec(typed.toLowerCase().replaceAll(/[\s,_]/g, "")) ?? [];
  const tokens = Number(digits) * ({ k: 1e3, m: 1e6 }[unit] ?? 1);
  if (tokens >= least && tokens < 2 ** 32) return tokens;
  throw invalid(`${what} cannot be “${typed.trim()}”`, "give it in tokens, such as 128000 or 128k");
}

/** Enough to reach it. What a preset already says is left out. Throws an `ApiError`. */
export function connectionOf(draft: Draft, { preset }: Subject): ProviderSettings {
  const url = draft.url.trim();
  if (!draft.name.trim()) throw invalid("the provider has no name", "give it a short one");
  if (!url && !preset) throw invalid("the provider has no address", "give that of its API");
  return {
    format: draft.format === preset?.format ? null : draft.format,
    url: !url || url === preset?.url ? null : url,
    key_variable: draft.variable.trim() || null,
    models: draft.models.map(({ name }) => name),
    context_windows: {},
    max_output_tokens: null,
  };
}

/** Throws an `ApiError`. */
export function settingsOf(draft: Draft, subject: Subject): ProviderSettings {
  const { saved } = subject;
  // The file may have the window of a model that the picker does not offer.
  const unlisted = Object.entries(saved?.context_windows ?? {}).filter(
    ([name]) => !saved?.models.includes(name),
  );
  const typed = draft.models.flatMap(({ name, window }) => {
    const tokens = tokensIn(window, `the window of ${name}`, SMALLEST_WINDOW);
    return tokens === null ? [] : [[name, tokens] as const];
  });
  return {
    ...connectionOf(draft, subject),
    context_windows: Object.fromEntries([...unlisted, ...typed]),
    max_output_tokens: tokensIn(draft.maxOutput, "the longest answer", 1),
  };
}

export type Windows = ProviderTest["windows"];

/** One that was saved with none is taken to have the server's, until a test says otherwise. */
export function lacksWindow({ name, window }: ModelDraft, said: Windows, { saved }: Subject) {
  if (window.trim()) return false;
  if (name in said) return said[name] === null;
  return !saved?.models.includes(name) || name in saved.context_windows;
}

/** Why the agent could not work with it. */
export function gapIn(draft: Draft, said: Windows, subject: Subject): ApiError | undefined {
  if (draft.models.length === 0) {
    return invalid("no model is chosen", "add one from the server's list, or type its name");
  }
  const lacking = draft.models.find((model) => lacksWindow(model, said, subject));
  const remedy = "give it in tokens, from the model's documentation";
  return lacking && invalid(`the context window of ${lacking.name} is not known`, remedy);
}

export function clashOf(name: string, taken: string[]): ApiError | undefined {
  if (!taken.includes(name)) return undefined;
  return invalid(`there is already a provider named ${name}`, "choose another name");
}

function originOf(url: string): string | undefined {
  try {
    return new URL(url.trim()).origin;
  } catch {
    return undefined;
  }
}

export const isSameHost = (a: string, b: string) => originOf(a) === originOf(b);

/** A preset's variable holds a key for its usual host, and for no other. */
export function usualVariable({ url }: Draft, { preset }: Subject): string | undefined {
  if (!preset || !isSameHost(url.trim() || preset.url, preset.url)) return undefined;
  return preset.key_variable ?? undefined;
}
