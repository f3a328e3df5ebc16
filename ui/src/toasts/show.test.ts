import { expect, test, vi } from "vitest";
import { showFailure, toasts } from "./show";

test("failures that nobody dismisses do not pile up", () => {
  const open = new Map();
  vi.spyOn(toasts, "add").mockImplementation((toast) => open.set(toast.id, toast) && toast.id);
  vi.spyOn(toasts, "close").mockImplementation((id) => {
    open.get(id).onClose?.();
    open.delete(id);
  });
  for (let task = 1; task <= 500; task += 1) {
    showFailure("One that repeats", "no");
    showFailure("One that is dismissed", "no", { id: `dismissed ${task}` });
    toasts.close(`dismissed ${task}`);
    showFailure(`Could not close ${task}`, "no");
  }
  expect(open.size).toBe(50);
  expect(open.has("One that repeats") && open.has("Could not close 500")).toBe(true);
});
