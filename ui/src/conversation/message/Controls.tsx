import { memo } from "react";
import { call } from "../../api/call";
import type { AgentPicker, ContextUse } from "../../api/generated";
import { Select } from "../../design/Form";
import { Meter } from "../../design/Meter";
import { showFailure } from "../../toasts/show";
import { compact, whole } from "../../usage/money";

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
  return (
    <div title={picker.name}>
      <Select label={picker.name} options={options} value={picker.current} onChange={choose} />
    </div>
  );
});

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
