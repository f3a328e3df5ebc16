import { Monitor, Moon, Sun } from "lucide-react";
import { MenuButton } from "../design/Menu";
import { changeSettingOrToast, useSettings } from "../settings/current";

const THEMES = {
  system: { label: "System", icon: Monitor },
  light: { label: "Light", icon: Sun },
  dark: { label: "Dark", icon: Moon },
};

export function ThemeMenu() {
  const chosen = useSettings(({ appearance }) => appearance.mode);
  const items = (["system", "light", "dark"] as const).map((theme) => ({
    label: THEMES[theme].label,
    icon: THEMES[theme].icon,
    checked: theme === chosen,
    run: () => changeSettingOrToast(["appearance", "mode"], theme),
  }));
  return <MenuButton label="Theme" icon={THEMES[chosen].icon} items={items} />;
}
