import "./settings.css";
import { Tabs } from "@base-ui/react/tabs";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { agentsQuery } from "../api/queries";
import { ShortcutEditor } from "../commands/ShortcutEditor";
import { CopyButton } from "../design/CopyButton";
import { LargeDialog } from "../dialogs/LargeDialog";
import { ProvidersPage } from "../providers/ProvidersPage";
import { useSettingsFile } from "./current";
import { allFields, type Section, SECTIONS } from "./fields";
import { PriceEditor } from "./PriceEditor";
import { SettingRow } from "./SettingRow";
import { SettingsNotices } from "./SettingsNotices";

interface Props {
  section?: Section;
  /** The label of the setting to focus, or the model to price. */
  field?: string;
}

export function SettingsDialog({ section: first = "Appearance", field }: Props) {
  const [{ section, wanted }, setShown] = useState({ section: first, wanted: field });
  const fields = allFields(useQuery(agentsQuery()).data?.agents ?? []);
  const rows = fields
    .filter((each) => each.section === section)
    .map((each) => (
      <SettingRow key={each.key.join(".")} field={each} wanted={each.label === wanted} />
    ));
  return (
    <LargeDialog title="Settings" tools={<FilePath />}>
      <SettingsNotices />
      <Tabs.Root
        className="settings"
        orientation="vertical"
        value={section}
        onValueChange={(next: Section) => setShown({ section: next, wanted: undefined })}
      >
        <Tabs.List className="settings-sections" aria-label="Sections" activateOnFocus>
          {SECTIONS.map((name) => (
            <Tabs.Tab
              key={name}
              value={name}
              data-default={name === section && name !== "Shortcuts" ? true : undefined}
            >
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel key={section} className="settings-panel" value={section} tabIndex={-1}>
          {section === "Shortcuts" && <ShortcutEditor />}
          {section === "Prices" && <PriceEditor wanted={wanted} />}
          {section === "Providers" ? <ProvidersPage>{rows}</ProvidersPage> : rows}
        </Tabs.Panel>
      </Tabs.Root>
    </LargeDialog>
  );
}

function FilePath() {
  const { file } = useSettingsFile();
  return (
    <>
      <span className="hint truncate selectable" title={file}>
        {file}
      </span>
      <CopyButton label="Copy the file's path" text={file} />
    </>
  );
}
