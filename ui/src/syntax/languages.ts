// Brings in CodeMirror, so only code that is itself loaded on demand may import it.

import { LanguageDescription, type LanguageSupport } from "@codemirror/language";
import { languages } from "@codemirror/language-data";

/** Loads the grammar that a file's name calls for. Null if there is none. */
export async function languageFor(path: string): Promise<LanguageSupport | null> {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return (await LanguageDescription.matchFilename(languages, name)?.load()) ?? null;
}

/** By its name, or as often by its files' extension. */
export async function languageNamed(name: string): Promise<LanguageSupport | null> {
  const named = LanguageDescription.matchLanguageName(languages, name, false);
  return named ? named.load() : languageFor(`code.${name}`);
}
