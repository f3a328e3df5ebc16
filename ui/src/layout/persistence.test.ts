import { expect, test, vi } from "vitest";
import { call } from "../api/call";
import { syncLayout } from "./persistence";
import { changeLayout } from "./store";

vi.mock("../api/call", () => ({ call: vi.fn() }));

test("a core that comes back with an older layout is given the window's", async () => {
  let held = null;
  call.mockImplementation(async (_, { layout }) => (held = layout ?? held));
  await syncLayout();
  await syncLayout();
  expect(held).toBeNull();

  const drafts = [{ task: "t", path: "a.ts", text: "unsaved", version: "1" }];
  changeLayout({ drafts });
  await vi.waitFor(() => expect(held?.drafts).toEqual(drafts));
  await new Promise(setImmediate);
  held = null;
  await syncLayout();
  await vi.waitFor(() => expect(held?.drafts).toEqual(drafts));
});
