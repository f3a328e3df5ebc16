import "./theme-picker.css";
import { Radio } from "@base-ui/react/radio";
import { RadioGroup } from "@base-ui/react/radio-group";
import { Check } from "lucide-react";
import { chromeVariables } from "./chrome";
import { css } from "./colour";
import { type Scheme, type Theme, THEMES } from "./themes";

interface Props {
  label: string;
  scheme: Scheme;
  value: string;
  onChange: (name: string) => void;
}

export function ThemePicker({ label, scheme, value, onChange }: Props) {
  // The file may name a dark theme for the light mode.
  const themes = THEMES.filter((theme) => theme.scheme === scheme || theme.name === value);
  return (
    <RadioGroup className="theme-picker" aria-label={label} value={value} onValueChange={onChange}>
      {themes.map((theme) => (
        <Radio.Root
          key={theme.name}
          className="theme-choice"
          value={theme.name}
          aria-label={theme.label}
        >
          <Preview theme={theme} />
          <span className="theme-name">
            <span className="grow truncate">{theme.label}</span>
            {theme.name === value && <Check />}
          </span>
        </Radio.Root>
      ))}
    </RadioGroup>
  );
}

/** A window in miniature: a sidebar beside a terminal. */
function Preview({ theme }: { theme: Theme }) {
  return (
    <span className="theme-preview" style={chromeVariables(theme)} aria-hidden>
      <span className="theme-sidebar">
        <i />
        <i />
        <i />
      </span>
      <code>
        <span>
          <span style={{ color: "var(--accent)" }}>$</span> npm test
        </span>
        <span style={{ color: "var(--success)" }}>12 passed</span>
        <span className="theme-swatches">
          {theme.ansi.slice(1, 7).map((colour) => (
            <i key={colour} style={{ background: css(colour) }} />
          ))}
        </span>
      </code>
    </span>
  );
}
