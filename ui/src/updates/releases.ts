import { queryOptions, useQuery } from "@tanstack/react-query";
import { call } from "../api/call";
import { about } from "../api/window";

export const aboutQuery = queryOptions({ queryKey: ["about"], queryFn: about });

/** Asked again on each connection, which may be to a core that has replaced the last. */
const coreQuery = queryOptions({ queryKey: ["core"], queryFn: installedRelease });

/** A newer core may also come from a CLI that was installed apart, which no restart would bring. */
async function installedRelease(): Promise<string | null> {
  return (await about()).is_replaced ? (await call("core.status", {})).release : null;
}

const byNumber = (a: string, b: string) => a.localeCompare(b, "en", { numeric: true });

function parts(release: string): { numbers: string; preview: string } {
  const [, numbers = "", preview = ""] = /^([^-+]*)(?:-([^+]*))?/.exec(release) ?? [];
  return { numbers, preview };
}

/** 0.10.0 follows 0.9.0, and 1.0.0 follows 1.0.0-rc.2. */
export function isNewer(release: string, than: string): boolean {
  const [a, b] = [parts(release), parts(than)];
  if (a.numbers !== b.numbers) return byNumber(a.numbers, b.numbers) > 0;
  if (!a.preview || !b.preview) return b.preview !== "";
  return byNumber(a.preview, b.preview) > 0;
}

/** `release`, if it is newer than the window's own. */
export function useIfNewer(release: string | null | undefined): string | undefined {
  const own = useQuery(aboutQuery).data?.release;
  return own && release && isNewer(release, own) ? release : undefined;
}

/** The core's release if it has left the window behind, as after a package manager's upgrade. */
export function useNewerCore(): string | undefined {
  return useIfNewer(useQuery(coreQuery).data);
}
