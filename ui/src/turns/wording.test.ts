import { expect, test } from "vitest";
import { turnStatus } from "./wording";

test("a turn whose end was not seen does not read as done", () => {
  expect(turnStatus({ kind: "agent", end: null, ended_at: null }).word).toBe("Working");
  expect(turnStatus({ kind: "agent", end: null, ended_at: 5 }).word).toBe("Outcome unknown");
  expect(turnStatus({ kind: "agent", end: { outcome: "failed" }, ended_at: 5 }).word).toBe(
    "Failed",
  );
  expect(turnStatus({ kind: "marked", end: null, ended_at: 5 })).toBeUndefined();
});
