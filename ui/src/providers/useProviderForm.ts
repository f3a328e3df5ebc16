import { type RefObject, useState } from "react";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { ApiError } from "../api/generated";
import { saveProvider, useSettings } from "../settings/current";
import {
  clashOf,
  connectionOf,
  type Draft,
  draftOf,
  gapIn,
  lacksWindow,
  settingsOf,
  type Subject,
  usualVariable,
} from "./draft";
import { useTrial } from "./useTrial";

export type Edit = (change: Partial<Draft>) => void;

/** The key stays in its field, and is read from there for each call. */
export function useProviderForm(subject: Subject, keyField: RefObject<HTMLInputElement | null>) {
  const [draft, setDraft] = useState(() => draftOf(subject));
  const [saving, setSaving] = useState(false);
  const [refusal, setRefusal] = useState<ApiError>();
  const { trial, found, run, forget } = useTrial();
  const name = draft.name.trim();
  const variable = draft.variable.trim() || usualVariable(draft, subject);
  const lacking = draft.models.filter((model) => lacksWindow(model, found?.windows ?? {}, subject));
  const key = () => keyField.current?.value.trim() || undefined;

  const edit: Edit = (change) => {
    setDraft((before) => ({ ...before, ...change }));
    if (refusal?.kind === "invalid") setRefusal(undefined);
  };
  const reconnect: Edit = (change) => {
    edit(change);
    forget();
  };
  const ask = async (asked: Draft) =>
    call("provider.test", { name, settings: connectionOf(asked, subject), key: key() });
  const test = () =>
    run(async () => {
      setRefusal(undefined);
      // The user may have exported it since Berth last asked their shell.
      if (variable && !key()) await call("environment.refresh", {});
      return ask(draft);
    });
  const addModel = (model: string) => {
    const models = [...draft.models, { name: model, window: "" }];
    edit({ models });
    void run(() => ask({ ...draft, models }));
  };
  /** The server is asked only about what it has not been asked yet. */
  const windows = async () => {
    const said = found?.windows ?? {};
    const isUnasked = lacking.some((model) => !(model.name in said));
    return (isUnasked && (await run(() => ask(draft)))?.windows) || said;
  };
  /** Resolves with whether it worked. */
  const save = async (): Promise<boolean> => {
    setSaving(true);
    try {
      const settings = settingsOf(draft, subject);
      const taken = subject.saved ? [] : Object.keys(useSettings.getState().providers);
      const fault = clashOf(name, taken) ?? gapIn(draft, await windows(), subject);
      if (fault) throw fault;
      await saveProvider({ name, settings, key: key() });
      return true;
    } catch (thrown) {
      setRefusal(toApiError(thrown));
      return false;
    } finally {
      setSaving(false);
    }
  };
  return {
    draft,
    variable,
    trial,
    found,
    lacking,
    saving,
    refusal,
    edit,
    reconnect,
    test,
    addModel,
    save,
  };
}
