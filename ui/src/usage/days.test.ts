import { afterEach, expect, test, vi } from "vitest";
import { localDay, msUntilTomorrow, shortDay } from "./days";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["America/Los_Angeles", "2026-12-24"],
  ["Pacific/Auckland", "2026-12-25"],
])("in %s, days follow the local clock and keep their names", (zone, day) => {
  vi.stubEnv("TZ", zone);
  expect(localDay(new Date("2026-12-25T04:00Z"))).toBe(day);
  expect(shortDay("2026-12-01")).toBe("Dec 1");
});

test("the day on which the clocks go back has 25 hours", () => {
  vi.stubEnv("TZ", "Europe/Berlin");
  expect(msUntilTomorrow(new Date(2026, 9, 25))).toBe(25 * 3_600_000);
});
