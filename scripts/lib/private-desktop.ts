import { outputOf } from "./command.ts";

export const LOOPBACK_ONLY = [
  "sh",
  "-c",
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  "sh",
];

/** Root needs no user namespace, and some systems give other users none. */
function withoutNetwork(): string[] {
  const prefix = [["--net"], ["--net", "--map-root-user"]]
    .map((flags) => ["unshare", ...flags, ...LOOPBACK_ONLY])
    .find((candidate) => outputOf([...candidate, "true"]) !== null);
  if (!prefix) console.warn("`unshare --net` is not allowed here, so the network stays reachable.");
  return prefix ?? [];
}

// Openbox runs its start-up command once it manages the display; only then does the command start.
const UNDER_OPENBOX = `
  folder=$(mktemp -d) && mkfifo "$folder/ready" || exit
  HOME="$folder" XDG_CONFIG_HOME="$folder" openbox --startup "cp /dev/null $folder/ready" \\
    > /dev/null 2>&1 &
  openbox=$!
  trap 'kill $openbox; rm -rf "$folder"' EXIT
  timeout 60 cat "$folder/ready" && "$@"
`;

/**
 * Wraps Node so that it has a display, a session bus and a loopback-only network of its own:
 * nothing appears on the user's screen, and no agent can reach a real service.
 */
export function nodeOnPrivateDesktop(args: string[]): string[] {
  return [...withoutNetwork(), ...nodeOnOwnDisplay(process.execPath, args)];
}

/** The display and the bus alone, for a caller that has cut off the network itself. */
export function nodeOnOwnDisplay(node: string, args: string[]): string[] {
  const display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24 -noreset"];
  // Relative, since the installed suite runs from a copy of the checkout.
  const bus = ["dbus-run-session", "--config-file=scripts/lib/session-bus.conf"];
  const desktop = [...display, ...bus, "--", "sh", "-c", UNDER_OPENBOX, "sh"];
  return [...desktop, node, "--import", "tsx", ...args];
}
