import type { AppearanceSettings } from "../api/generated";
import type { Problem } from "../settings/problem";
import { DEFAULT_THEMES, themeNamed, THEMES } from "./themes";

export function themeProblems(appearance: AppearanceSettings): Problem[] {
  return (["light", "dark"] as const).flatMap((scheme) => {
    const name = appearance[`${scheme}_theme`];
    if (themeNamed(name)) return [];
    const names = THEMES.filter((theme) => theme.scheme === scheme).map(
      (theme) => `\`${theme.name}\``,
    );
    return {
      message: `There is no theme “${name}”, so ${DEFAULT_THEMES[scheme].label} is used.`,
      remedy: `Set \`appearance.${scheme}_theme\` to one of ${names.join(", ")}.`,
    };
  });
}
