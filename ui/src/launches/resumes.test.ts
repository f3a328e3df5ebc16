import { expect, test, vi } from "vitest";
import { call } from "../api/call";
import { queryClient } from "../api/queries";
import { cancelResumes, resumeInTurn } from "./resumes";

vi.mock("../api/call");
vi.mock("../toasts/show");

const SESSION = { id: "s" };
const REFUSAL = { kind: "conflict", message: "not resumed", remedy: "" };

/** Asks for a resume, which the core refuses once `meanwhile` is over. */
async function refusedAfter(meanwhile) {
  queryClient.setQueryData(["sessions"], [SESSION]);
  queryClient.setQueryData(["launches"], []);
  let refuse;
  call.mockReturnValueOnce(new Promise((_, reject) => (refuse = reject)));
  const resuming = resumeInTurn(SESSION);
  await meanwhile();
  refuse(REFUSAL);
  return resuming;
}

test.each([
  ["cancelled", () => cancelResumes([SESSION])],
  ["halted", () => queryClient.setQueryData(["launches"], [{ subject: "s", is_halted: true }])],
  ["closed", () => queryClient.setQueryData(["sessions"], [])],
])("a resume that was %s while it waited has not failed", async (_, meanwhile) => {
  await expect(refusedAfter(meanwhile)).resolves.toBeUndefined();
});

test("any other refusal is a failure", async () => {
  await expect(refusedAfter(() => cancelResumes([{ id: "other" }]))).rejects.toBe(REFUSAL);
});
