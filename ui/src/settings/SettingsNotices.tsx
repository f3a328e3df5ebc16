import { X } from "lucide-react";
import { useState } from "react";
import { useKeymap } from "../commands/registry";
import { IconButton } from "../design/Button";
import { ErrorNotice, Notice } from "../design/Notice";
import { themeProblems } from "../theme/problems";
import { useSettings, useSettingsFile } from "./current";

/** What is wrong with config.toml. A dismissed list comes back when it changes. */
export function SettingsNotices({ dismissible }: { dismissible?: boolean }) {
  const { error } = useSettingsFile();
  const appearance = useSettings((settings) => settings.appearance);
  const problems = [...themeProblems(appearance), ...useKeymap().problems];
  const text = problems.map(({ message, remedy }) => `${message} ${remedy}`).join("\n");
  const [dismissed, setDismissed] = useState("");
  if (error) {
    return (
      <ErrorNotice
        banner
        tone="warning"
        title="Nothing new can start until the settings are fixed"
        error={error}
      />
    );
  }
  if (!text || text === dismissed) return null;
  return (
    <Notice banner tone="warning" title="Part of config.toml has no effect" lines={[text]}>
      {dismissible && <IconButton label="Dismiss" icon={X} onClick={() => setDismissed(text)} />}
    </Notice>
  );
}
