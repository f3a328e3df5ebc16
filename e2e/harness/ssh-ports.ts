// Which TCP ports some processes listen on, as /proc tells it.
import { readdirSync, readFileSync, readlinkSync, existsSync } from "node:fs";

const LISTENING = "0A";

/** A process or a descriptor may go while it is being looked at. */
function unlessGone(look: () => string[]): string[] {
  try {
    return look();
  } catch {
    return [];
  }
}

function descriptorsOf(pid: number): string[] {
  const folder = `/proc/${pid}/fd`;
  const target = (name: string) => unlessGone(() => [readlinkSync(`${folder}/${name}`)]);
  return unlessGone(() => readdirSync(folder)).flatMap(target);
}

/** In hexadecimal, and in the processor's byte order. */
const LOOPBACK = /^(0100007F|0{24}01000000)$/;

export function listeningPorts(pids: number[]): { port: number; isLoopback: boolean }[] {
  const held = new Set(pids.flatMap(descriptorsOf));
  return ["/proc/net/tcp", "/proc/net/tcp6"]
    .filter(existsSync)
    .flatMap((table) => readFileSync(table, "utf8").split("\n"))
    .map((row) => row.trim().split(/\s+/))
    .filter((cells) => cells[3] === LISTENING && held.has(`socket:[${cells[9]}]`))
    .map(([, address = ""]) => {
      const [host = "", port = ""] = address.split(":");
      return { port: parseInt(port, 16), isLoopback: LOOPBACK.test(host) };
    });
}
