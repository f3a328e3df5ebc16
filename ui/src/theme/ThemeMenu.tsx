import { SwatchBook } from "lucide-react";
import { MenuButton, type MenuItem } from "../design/Menu";
import { openDialog } from "../dialogs/store";
import { changeSettingOrToast, useSettings } from "../settings/current";
import { MODES } from "./modes";

const MORE: MenuItem = {
  label: "Themes",
  icon: SwatchBook,
  startsGroup: true,
  run: () => openDialog({ kind: "settings", section: "Appearance" }),
};

export function ThemeMenu() {
  const mode = useSettings(({ appearance }) => appearance.mode);
  const items = MODES.map(({ value, label, icon }) => ({
    label,
    icon,
    checked: value === mode,
    run: () => changeSettingOrToast(["appearance", "mode"], value),
  }));
  const { icon } = items.find(({ checked }) => checked) ?? MORE;
  return <MenuButton label="Theme" icon={icon} items={[...items, MORE]} />;
}
