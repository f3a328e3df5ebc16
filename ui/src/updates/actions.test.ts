import { beforeEach, expect, test, vi } from "vitest";
import { call } from "../api/call";
import { checkForUpdate, installUpdate, restartWindow } from "../api/window";
import { syncLayout } from "../layout/persistence";
import { changeLayout, useLayout } from "../layout/store";
import { check, install, installAgain, restart } from "./actions";
import { useUpdate } from "./store";

vi.mock("../api/call", () => ({ call: vi.fn() }));
vi.mock("../api/window");

const FOUND = { release: "0.2.0", notes: null };
const FAILURE = { kind: "other", message: "it broke", remedy: "mend it" };
const draft = (text) => ({ task: "t", path: "a.ts", text, version: "1" });

beforeEach(async () => {
  vi.resetAllMocks();
  useUpdate.setState({ step: "unasked" }, true);
  await syncLayout();
});

test("a check that fails counts as the day's, and keeps what the last one found", async () => {
  checkForUpdate.mockResolvedValueOnce(FOUND).mockRejectedValueOnce(FAILURE);
  await check();
  changeLayout({ updatesCheckedAt: 0 });
  await check();
  expect(useUpdate.getState()).toEqual({ step: "check-failed", error: FAILURE });
  expect(useLayout.getState().updatesCheckedAt).toBeGreaterThan(0);
  expect(useLayout.getState().releaseFound).toBe("0.2.0");
});

test("an install is disturbed by no check, second install or late progress", async () => {
  await Promise.all([install(FOUND), install(FOUND), check()]);
  installUpdate.mock.calls[0][0]({ type: "installing" });
  await check();
  expect(useUpdate.getState()).toEqual({ step: "installed", release: "0.2.0" });
  expect(installUpdate).toHaveBeenCalledTimes(1);
  expect(checkForUpdate).not.toHaveBeenCalled();
});

test("trying again installs only the release that was agreed to", async () => {
  checkForUpdate.mockResolvedValueOnce({ release: "0.3.0", notes: null });
  await installAgain(FOUND);
  expect(useUpdate.getState().step).toBe("available");
  checkForUpdate.mockResolvedValueOnce(FOUND);
  await installAgain(FOUND);
  expect(useUpdate.getState().step).toBe("installed");
});

test("the window restarts only once the core holds the last keystroke", async () => {
  let held;
  call.mockImplementation(async (_, { layout }) => {
    await new Promise(setImmediate);
    held = layout.drafts;
  });
  restartWindow.mockImplementation(async () => expect(held).toEqual([draft("ab")]));
  changeLayout({ drafts: [draft("a")] });
  await Promise.resolve();
  changeLayout({ drafts: [draft("ab")] });
  await restart();
  expect(restartWindow).toHaveBeenCalledTimes(1);
});

test("it stays open if unsaved text is refused or too large to keep", async () => {
  call.mockRejectedValue(FAILURE);
  changeLayout({ drafts: [draft("refused")] });
  await expect(restart()).rejects.toEqual(FAILURE);

  call.mockResolvedValue(null);
  changeLayout({ drafts: [draft("x".repeat(1e6))] });
  await expect(restart()).rejects.toMatchObject({ message: expect.stringContaining("a.ts") });
  expect(restartWindow).not.toHaveBeenCalled();
});
