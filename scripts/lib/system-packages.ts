import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { outputOf, run } from "./command.ts";
import { fail } from "./failure.ts";

export interface SystemPackage {
  /** Its name on Debian and Ubuntu. */
  name: string;
  why: string;
  isPresent: () => boolean;
}

export function hasProgram(program: string): boolean {
  const file = process.platform === "win32" ? `${program}.exe` : program;
  // Administration tools such as `ip` are not on every user's PATH.
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin", "/sbin"];
  return folders.some((folder) => existsSync(join(folder, file)));
}

function program(file: string, name: string, why: string): SystemPackage {
  return { name, why, isPresent: () => hasProgram(file) };
}

function library(module: string, name: string, why: string): SystemPackage {
  return { name, why, isPresent: () => outputOf(["pkg-config", "--exists", module]) !== null };
}

function font(pattern: string, name: string, why: string): SystemPackage {
  return { name, why, isPresent: () => Boolean(outputOf(["fc-list", pattern])) };
}

/** For one that has no program on PATH. */
function installed(name: string, why: string): SystemPackage {
  return { name, why, isPresent: () => existsSync(`/usr/share/doc/${name}`) };
}

function onLinux(packages: SystemPackage[]): SystemPackage[] {
  return process.platform === "linux" ? packages : [];
}

export const IS_DEBIAN = existsSync("/etc/debian_version");

const SQLITE = program("sqlite3", "sqlite3", "reads the database from outside");
const SHELLS = ["zsh", "fish"].map((name) => program(name, name, "a shell that the tests start"));

export const TO_BUILD = onLinux([
  program("cc", "build-essential", "compiles SQLite and libgit2, and links"),
  program("pkg-config", "pkg-config", "finds the system's libraries"),
  library("webkit2gtk-4.1", "libwebkit2gtk-4.1-dev", "draws the window"),
  library("dbus-1", "libdbus-1-dev", "lets the window follow the desktop's theme"),
]);

export const TO_TEST_RUST = onLinux([
  ...SHELLS,
  program("git-lfs", "git-lfs", "a filter that worktrees and snapshots must honour"),
  program("ssh-agent", "openssh-client", "a shared program that a stop must spare"),
]);

export const TO_DRIVE_THE_WINDOW = onLinux([
  program("WebKitWebDriver", "webkit2gtk-driver", "drives the window"),
  program("xvfb-run", "xvfb", "a display with no screen"),
  program("xauth", "xauth", "keeps that display private"),
  program("openbox", "openbox", "its window manager"),
  program("xdotool", "xdotool", "presses real keys"),
  program("xclip", "xclip", "owns and reads the clipboard"),
  program("setxkbmap", "x11-xkb-utils", "a keyboard layout with dead keys"),
  installed("ibus-hangul", "an input method"),
  installed("ibus-gtk3", "connects it to the window"),
  program("xmessage", "x11-utils", "another window, to take the focus"),
  program("wmctrl", "wmctrl", "resizes and closes windows"),
  program("import", "imagemagick", "takes screenshots"),
  program("dbus-run-session", "dbus", "a private session bus"),
  program("dbus-monitor", "dbus", "hears the notifications on it"),
  program("gnome-keyring-daemon", "gnome-keyring", "a keychain for a provider's key"),
  program("ip", "iproute2", "sets up a network that has only loopback"),
  SQLITE,
  program("dpkg", "dpkg", "installs an update into a scratch folder"),
  font(":spacing=mono", "fonts-dejavu-core", "a font to draw with"),
]);

export const TO_REACH_MACHINES = onLinux([
  program("ssh", "openssh-client", "reaches a remote machine"),
  program("sshd", "openssh-server", "plays one; Debian starts its service, which you can disable"),
]);

export const TO_PACKAGE_DEB = onLinux([
  program("dpkg-shlibdeps", "dpkg-dev", "finds the packages that the deb depends on"),
]);

export const TO_PACKAGE_APPIMAGE = onLinux([
  program("file", "file", "tells appimagetool the processor"),
  library("librsvg-2.0", "librsvg2-dev", "the loader of SVG icons, which the AppImage carries"),
  program("xdg-open", "xdg-utils", "opens links"),
]);

export const TO_TEST_PACKAGES = onLinux([
  installed("git", "the deb depends on it"),
  program("sudo", "sudo", "lets the tests' user upgrade and remove the deb"),
  program("rpm", "rpm", "installs the rpm in a scratch folder"),
  program("desktop-file-validate", "desktop-file-utils", "checks the desktop entry"),
  program("gio", "libglib2.0-bin", "starts it as a launcher does"),
  program("mandb", "man-db", "shows the man page"),
  installed("bash-completion", "finds the completions for bash"),
  ...SHELLS,
]);

export const TO_REPLAY_RELEASES = onLinux([
  SQLITE,
  program("flock", "util-linux", "holds the lock of a host that is played from a recording"),
]);

export const TO_BENCHMARK = onLinux([
  program("tmux", "tmux", "the peer that Berth is measured by"),
  ...TO_REACH_MACHINES,
]);

export const TO_RECORD = onLinux([
  program("script", "bsdutils", "copies what a program writes to its terminal"),
  ...["vim", "less", "htop"].map((name) => program(name, name, "a program to record")),
]);

export const TO_CHECK_WINDOWS =
  process.platform === "win32" ? [] : [program("llvm-rc", "llvm", "compiles Windows resources")];

export const TO_PACKAGE_WINDOWS = [
  program("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64", "compiles and links for Windows"),
  program("makensis", "nsis", "builds the installer"),
];

export const TO_RUN_WINDOWS = [
  program("wine", "wine", "runs Windows programs"),
  installed("wine64", "its 64-bit half"),
];

/** Installs the missing ones on Debian and Ubuntu; elsewhere names them and ends the script. */
export function requirePackages(packages: SystemPackage[]): void {
  const byName = new Map(packages.map((entry) => [entry.name, entry]));
  const missing = [...byName.values()].filter((entry) => !entry.isPresent());
  if (missing.length === 0) return;
  const list = missing.map(({ name, why }) => `  ${name.padEnd(24)}${why}`).join("\n");
  if (!IS_DEBIAN) {
    fail(`Install your system's equivalents of these Debian packages, then try again:\n${list}`);
  }
  console.log(`These system packages are missing:\n${list}\n`);
  installWithApt(missing.map(({ name }) => name));
}

function installWithApt(names: string[]): void {
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !hasProgram("sudo")) {
    fail(`As root, run this and then try again:\n  apt-get install ${names.join(" ")}`);
  }
  console.log(`Installing them with apt-get${isRoot ? "" : ", through sudo"}.`);
  const apt = [...(isRoot ? [] : ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"];
  run([...apt, "update"]);
  run([...apt, "install", "--yes", "--no-install-recommends", ...names]);
}
