import { Radio } from "@base-ui/react/radio";
import { RadioGroup } from "@base-ui/react/radio-group";

interface Props<Value> {
  label: string;
  options: readonly { value: Value; label: string }[];
  value: Value;
  onChange: (value: Value) => void;
  /** Takes the focus when its dialog opens. */
  first?: boolean;
}

/** A few choices side by side. */
export function Segments<Value extends string>(props: Props<Value>) {
  const { label, options, value, onChange, first } = props;
  return (
    <RadioGroup className="segments" aria-label={label} value={value} onValueChange={onChange}>
      {options.map((option) => (
        <Radio.Root
          key={option.value}
          value={option.value}
          data-default={(first && option.value === value) || undefined}
        >
          {option.label}
        </Radio.Root>
      ))}
    </RadioGroup>
  );
}
