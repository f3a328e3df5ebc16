import { Select } from "../design/Form";
import { useSettings } from "../settings/current";
import { modelsOf } from "./models";

interface Props {
  label: string;
  /** Empty if the settings name none. */
  value: string;
  onChange: (model: string) => void;
}

export function ModelSelect({ label, value, onChange }: Props) {
  const listed = modelsOf(useSettings());
  const models = !value || listed.includes(value) ? listed : [...listed, value];
  const options = models.map((model) => ({ value: model, label: model }));
  if (models.length === 0) return <span className="hint">No provider has a model.</span>;
  return <Select value={value || (models[0] ?? "")} {...{ label, options, onChange }} />;
}
