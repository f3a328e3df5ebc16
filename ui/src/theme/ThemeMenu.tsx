import { Monitor, Moon, Sun } from "lucide-react";
import { MenuButton } from "../design/Menu";
import { changeLayout, useLayout } from "../layout/store";

const THEMES = {
  system: { label: "System", icon: Monitor },
  light: { label: "Light", icon: Sun },
  dark: { label: "Dark", icon: Moon },
};

export function ThemeMenu() {
  const chosen = useLayout((layout) => layout.theme);
  const items = (["system", "light", "dark"] as const).map((theme) => ({
    label: THEMES[theme].label,
    icon: THEMES[theme].icon,
    checked: theme === chosen,
    run: () => changeLayout({ theme }),
  }));
  return <MenuButton label="Theme" icon={THEMES[chosen].icon} items={items} />;
}
