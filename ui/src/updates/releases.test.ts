import { expect, test } from "vitest";
import { isNewer } from "./releases";

test("releases are ordered by number, with a preview before its release", () => {
  const ordered = ["0.9.0", "0.9.10", "0.10.0", "1.0.0-beta", "1.0.0-rc.2", "1.0.0-rc.10", "1.0.0"];
  for (const [at, release] of ordered.entries()) {
    expect(ordered.filter((other) => isNewer(release, other))).toEqual(ordered.slice(0, at));
  }
  expect(isNewer("1.0.0+b-2", "1.0.0")).toBe(false);
});
