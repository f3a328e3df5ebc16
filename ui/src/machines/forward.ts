import { call } from "../api/call";
import { openUrl } from "../api/window";

const OWN_HOSTS = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0", "[::]"];
const USUAL_PORTS: Record<string, number> = { "http:": 80, "https:": 443 };

/** The port, if this is a web address by which a machine names itself. */
export function ownPortIn(address: string): number | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const usual = url && USUAL_PORTS[url.protocol];
  return usual && OWN_HOSTS.includes(url.hostname) ? Number(url.port || usual) : undefined;
}

/** Opens a web address as `machine` means it: its own ports are forwarded first. */
export async function openAddress(address: string, machine: string | undefined): Promise<void> {
  const port = ownPortIn(address);
  if (machine === undefined || port === undefined) return openUrl(address);
  const local = await call("machine.forward", { machine, port });
  return openUrl(Object.assign(new URL(address), { hostname: "localhost", port: local }).href);
}
