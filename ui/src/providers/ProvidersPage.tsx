import "./providers.css";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { call } from "../api/call";
import type { ProviderPreset } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { removeProvider, useSettings } from "../settings/current";
import { useChange } from "../settings/useChange";
import type { Subject } from "./draft";
import { ADD_PROVIDER } from "./open";
import { ProviderForm } from "./ProviderForm";
import { ProviderRow } from "./ProviderRow";

type Shown = { form: Subject } | { cameFrom?: string };

/** `children` are the settings that mean something only once there is a provider. */
export function ProvidersPage({ children }: { children: ReactNode }) {
  const [shown, setShown] = useState<Shown>({});
  const { data: presets, error } = useQuery({
    queryKey: ["core", "presets"],
    queryFn: () => call("provider.presets", {}),
  });
  if (!presets) return <div className="providers">{error && <ErrorNotice error={error} />}</div>;
  if ("form" in shown) {
    const { form } = shown;
    return (
      <ProviderForm subject={form} onDone={(saved) => setShown({ cameFrom: saved ?? form.name })} />
    );
  }
  return (
    <Overview presets={presets} cameFrom={shown.cameFrom} open={(form) => setShown({ form })}>
      {children}
    </Overview>
  );
}

interface OverviewProps {
  presets: ProviderPreset[];
  /** The provider whose form has just closed. */
  cameFrom: string | undefined;
  open: (subject: Subject) => void;
  children: ReactNode;
}

function focusProvider(page: HTMLElement | null, name: string): void {
  page?.querySelector<HTMLElement>(`[data-provider="${CSS.escape(name)}"]`)?.focus();
}

function Overview({ presets, cameFrom, open, children }: OverviewProps) {
  const providers = useSettings((settings) => settings.providers);
  const { error, attempt } = useChange("Providers");
  const page = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (cameFrom !== undefined) focusProvider(page.current, cameFrom);
  }, [cameFrom]);

  const subjects = Object.entries(providers).map(([name, saved]) => ({
    name,
    saved,
    preset: presets.find((preset) => preset.name === name),
  }));
  const remove = (name: string) => {
    focusProvider(page.current, "");
    void attempt(() => removeProvider(name));
  };
  return (
    <div ref={page} className="providers">
      <div>
        <h3 className="setting-label">Providers</h3>
        <p className="hint">
          Berth's own agent needs nothing installed: only an API key, or a model server of your own.
        </p>
      </div>
      {subjects.length > 0 && (
        <ul className="card" aria-label="Providers">
          {subjects.map((subject) => (
            <ProviderRow
              key={subject.name}
              subject={subject}
              onEdit={() => open(subject)}
              onRemove={() => remove(subject.name)}
            />
          ))}
        </ul>
      )}
      {error && <ErrorNotice error={error} />}
      {subjects.length > 0 && children}
      <Presets presets={presets.filter(({ name }) => !(name in providers))} open={open} />
    </div>
  );
}

function Presets({ presets, open }: Pick<OverviewProps, "presets" | "open">) {
  const subjects: Subject[] = [
    ...presets.map((preset) => ({ name: preset.name, preset })),
    { name: "" },
  ];
  return (
    <div className="field" role="group" aria-label={ADD_PROVIDER}>
      <span className="field-label">{ADD_PROVIDER}</span>
      <div className="provider-presets">
        {subjects.map((subject) => (
          <Button key={subject.name} data-provider={subject.name} onClick={() => open(subject)}>
            <Plus />
            {subject.preset?.label ?? "Other"}
          </Button>
        ))}
      </div>
    </div>
  );
}
