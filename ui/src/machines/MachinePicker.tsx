import "./machines.css";
import { Field, Select } from "../design/Form";
import { STANDINGS } from "./standing";
import { useHasMachines, useMachines } from "./store";

/** No machine's name has a space. */
const HERE = "This machine";

interface Props {
  /** Undefined for this machine. */
  machine: string | undefined;
  onChange: (machine: string | undefined) => void;
}

/** For a toolbar. Nothing while there is no other machine. */
export function MachinePicker(props: Props) {
  if (!useHasMachines()) return null;
  return (
    <div className="machine-picker">
      <MachineSelect {...props} />
    </div>
  );
}

/** For a form. Nothing while there is no other machine. */
export function MachineField(props: Props) {
  if (!useHasMachines()) return null;
  return <Field label="Machine">{(id) => <MachineSelect id={id} {...props} />}</Field>;
}

function MachineSelect({ id, machine, onChange }: Props & { id?: string }) {
  const others = useMachines().map(({ name, state }) => ({
    value: name,
    label: name,
    note: state === "connected" ? undefined : STANDINGS[state].word,
  }));
  return (
    <Select
      id={id}
      label="Machine"
      options={[{ value: HERE, label: HERE }, ...others]}
      value={machine ?? HERE}
      onChange={(value) => onChange(value === HERE ? undefined : value)}
    />
  );
}
