import type { Settings } from "../api/generated";

/** Each as `provider/model`. The first is the default, unless the settings name one. */
export function modelsOf({ providers }: Pick<Settings, "providers">): string[] {
  return Object.entries(providers).flatMap(
    ([name, provider]) => provider?.models.map((model) => `${name}/${model}`) ?? [],
  );
}
