import { replaceEqualDeep } from "@tanstack/react-query";
import { create } from "zustand";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import {
  type CurrentSettings,
  DEFAULT_SETTINGS,
  type JsonValue,
  type SaveProvider,
  type Settings,
} from "../api/generated";
import { showFailure } from "../toasts/show";

/** The settings in force. A part that did not change stays the same object. */
export const useSettings = create<Settings>(() => DEFAULT_SETTINGS);

export const useSettingsFile = create<Pick<CurrentSettings, "file" | "error">>(() => ({
  file: "",
  error: null,
}));

let lastRequest: Promise<unknown> = Promise.resolve();

/** One request at a time, so that changes keep their order and no old answer replaces a new one. */
function inTurn(request: () => Promise<CurrentSettings>): Promise<void> {
  const done = lastRequest.then(request).then(({ values, file, error }) => {
    useSettings.setState((before) => replaceEqualDeep(before, values), true);
    useSettingsFile.setState((before) => replaceEqualDeep(before, { file, error }), true);
  });
  lastRequest = done.catch(() => {});
  return done;
}

export async function loadSettings(): Promise<void> {
  try {
    await inTurn(() => call("settings.get", {}));
  } catch (error) {
    // The link's return asks again.
    if (toApiError(error).kind === "disconnected") return;
    showFailure("The settings could not be read", error);
  }
}

/** Writes one setting to the file; null restores its default. Rejects with an `ApiError`. */
export function changeSetting(key: string[], value: JsonValue): Promise<void> {
  return inTurn(() => call("settings.change", { key, value }));
}

export function saveProvider(request: SaveProvider): Promise<void> {
  return outOfTurn(call("provider.save", request));
}

export function removeProvider(name: string): Promise<void> {
  return outOfTurn(call("provider.remove", { name }));
}

/** A locked keychain may wait minutes for its password, and no other setting should. */
async function outOfTurn(change: Promise<unknown>): Promise<void> {
  await change;
  await loadSettings();
}

/** For a change made from a menu or a shortcut, where a refusal has no place of its own. */
export function changeSettingOrToast(key: string[], value: JsonValue): Promise<void> {
  return changeSetting(key, value).catch((error: unknown) => {
    showFailure(`Could not change ${key.join(".")}`, error);
  });
}
