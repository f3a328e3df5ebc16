import { memo } from "react";
import { BUILT_IN } from "../../agents/availability";
import { call } from "../../api/call";
import type { AgentPicker, ContextUse } from "../../api/generated";
import { Button } from "../../design/Button";
import { Select } from "../../design/Form";
import { Meter } from "../../design/Meter";
import { modelsOf } from "../../providers/models";
import { ModelSelect } from "../../providers/ModelSelect";
import { ADD_PROVIDER, openProviders } from "../../providers/open";
import { useSettings } from "../../settings/current";
import { showFailure } from "../../toasts/show";
import { compact, whole } from "../../usage/money";
import { currentFacts } from "../../workspace/current";

/** The value of any other, such as "Off", says nothing without its picker's name. */
const PLAIN_TO_SEE = ["mode", "model", "thought_level"];
const NEARLY_FULL = 0.8;
const FULL = 0.95;

/** It shows a choice only once the agent has taken it. */
export const Picker = memo(function Picker(props: { session: string; picker: AgentPicker }) {
  const { session, picker } = props;
  const options = picker.values.map(({ value, name, description }) => ({
    value,
    label: PLAIN_TO_SEE.includes(picker.category ?? "") ? name : `${picker.name}: ${name}`,
    note: description ?? undefined,
  }));
  const choose = (value: string) => {
    call("conversation.choose", { session, picker: picker.id, value }).catch((error: unknown) =>
      showFailure(`Could not change “${picker.name}”`, error),
    );
  };
  if (options.length === 0) {
    const { agent, machine } = currentFacts()?.sessions.find(({ id }) => id === session) ?? {};
    // This machine's models are not another's.
    return agent === BUILT_IN && !machine && <FirstModel label={picker.name} onChange={choose} />;
  }
  return (
    <div title={picker.name}>
      <Select label={picker.name} options={options} value={picker.current} onChange={choose} />
    </div>
  );
});

/** An agent that started with no provider learns of a new one only at its next turn. */
function FirstModel(props: { label: string; onChange: (model: string) => void }) {
  const settings = useSettings();
  if (modelsOf(settings).length === 0) {
    return (
      <Button variant="quiet" onClick={openProviders}>
        {ADD_PROVIDER}
      </Button>
    );
  }
  return (
    <div title={props.label}>
      <ModelSelect value={settings.builtin.model ?? ""} {...props} />
    </div>
  );
}

export function ContextMeter({ used, size }: ContextUse) {
  if (size === 0) return null;
  const share = used / size;
  const tone = share >= FULL ? "danger" : share >= NEARLY_FULL ? "warning" : undefined;
  return (
    <div className="context-meter" title={`Context: ${whole(used)} of ${whole(size)} tokens`}>
      <Meter share={share} tone={tone} />
      <span>
        {Math.floor(share * 100)}%<span className="context-size"> of {compact(size)}</span>
      </span>
    </div>
  );
}
