// Every dependency comes from its language's registry, and is pinned by a checksum.
import { lockedPackages } from "./npm-packages.ts";

const CRATES_IO = "registry+https://github.com/rust-lang/crates.io-index";

export function crateSourceProblems(lockFile: string): string[] {
  return lockFile.split("[[package]]").flatMap((entry) => {
    const field = (key: string) => entry.match(new RegExp(`^${key} = "(.*)"`, "m"))?.[1];
    const [name, source] = [field("name"), field("source")];
    if (source === undefined || (source === CRATES_IO && field("checksum"))) return [];
    return [
      `Cargo.lock takes ${name} from ${source}. Use a release on crates.io, with its checksum.`,
    ];
  });
}

/** With this project's .npmrc, only a package from outside the registry has an address. */
export function npmSourceProblems(lockFile: string): string[] {
  return lockedPackages(lockFile).flatMap(({ path, resolved, integrity, dev, optional }) => {
    // npm records no checksum for a test tool's build for another system that a mirror lacks.
    if (!resolved && (integrity || (dev && optional))) return [];
    const fault = resolved ? `takes ${path} from ${resolved}` : `has no checksum for ${path}`;
    return [`package-lock.json ${fault}. Install it again from the npm registry.`];
  });
}
