import type { Ref } from "react";
import type { ProviderFormat } from "../api/generated";
import { SelectField, TextField } from "../design/Form";
import { type Draft, draftOf, isSameHost, type Subject, usualVariable } from "./draft";
import type { Edit } from "./useProviderForm";

const FORMATS: { value: ProviderFormat; label: string }[] = [
  { value: "chat", label: "OpenAI Chat Completions" },
  { value: "responses", label: "OpenAI Responses" },
  { value: "anthropic", label: "Anthropic Messages" },
  { value: "gemini", label: "Gemini" },
];

interface Props {
  subject: Subject;
  draft: Draft;
  keyField: Ref<HTMLInputElement>;
  edit: Edit;
}

/** Where a provider is, and how it knows the user. */
export function Connection({ subject, draft, keyField, edit }: Props) {
  const { preset, saved } = subject;
  const first = preset?.key_variable ? "key" : subject.name ? "url" : "name";
  const bound = (name: "name" | "url" | "variable") => ({
    value: draft[name],
    onChange: (text: string) => edit({ [name]: text }),
    "data-first": name === first || undefined,
  });
  return (
    <div className="provider-fields">
      {!subject.name && <TextField label="Name" placeholder="my-server" {...bound("name")} />}
      {(!preset || saved?.format) && (
        <SelectField
          label="Format"
          options={FORMATS}
          value={draft.format}
          onChange={(chosen) =>
            edit({ format: FORMATS.find(({ value }) => value === chosen)?.value })
          }
        />
      )}
      <div className="whole-row">
        <TextField
          label="Address"
          placeholder={preset?.url ?? "https://example.com/v1"}
          {...bound("url")}
        />
      </div>
      <TextField
        ref={keyField}
        type="password"
        label="API key"
        placeholder={keyPlaceholder(draft, subject)}
        data-first={first === "key" || undefined}
        onChange={() => edit({})}
      />
      <TextField
        label="Key variable"
        placeholder={usualVariable(draft, subject) ?? "None"}
        {...bound("variable")}
      />
      <p className="hint whole-row">
        A key goes to the system's keychain, and to no file of Berth's. The variable comes first, if
        your shell sets it.
      </p>
    </div>
  );
}

function keyPlaceholder({ url }: Draft, subject: Subject): string {
  if (!subject.saved) return subject.preset?.key_variable ? "Paste it here" : "If it needs one";
  return isSameHost(url, draftOf(subject).url) ? "Unchanged" : "A new host needs it again";
}
