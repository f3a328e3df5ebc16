import { useQuery } from "@tanstack/react-query";
import { call } from "../api/call";
import { DEFAULT_SETTINGS, type Settings } from "../api/generated";
import { useSettings } from "../settings/current";

/** Each machine has settings of its own. Another's are the defaults until it has answered. */
export function useSettingsOn<Value>(
  machine: string | undefined,
  select: (settings: Settings) => Value,
): Value {
  const own = useSettings(select);
  const { data } = useQuery({
    queryKey: ["settings", machine],
    queryFn: () => call("settings.get", {}, machine),
    enabled: machine !== undefined,
  });
  return machine === undefined ? own : select(data?.values ?? DEFAULT_SETTINGS);
}

/** The window's settings pages are this machine's alone. */
export const providerAdvice = (machine: string) =>
  `Add one on ${machine} itself, with \`berth provider add\`.`;
