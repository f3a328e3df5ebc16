import { beforeEach, expect, test, vi } from "vitest";
import { closeDialog, useDialog } from "../dialogs/store";
import { connectMachine } from "./actions";
import { useMachines } from "./store";

vi.mock("../api/call");
vi.stubGlobal("window", new EventTarget());
vi.stubGlobal("document", {});
vi.stubGlobal("KeyboardEvent", class extends Event {});

const become = (...states) => {
  for (const state of states) useMachines.setState([{ name: "box", state }], true);
};

beforeEach(() => {
  closeDialog();
  become("refused");
});

test("the question of the user's own attempt opens at once", async () => {
  await connectMachine({ name: "box" });
  become("connecting", "asking");
  expect(useDialog.getState()).toEqual({ kind: "machine", name: "box" });
});

test("it does not if they have typed since", async () => {
  await connectMachine({ name: "box" });
  window.dispatchEvent(new Event("keydown"));
  become("connecting", "asking");
  expect(useDialog.getState()).toBeNull();
});

test("nor does the question of a later attempt in the background", async () => {
  await connectMachine({ name: "box" });
  become("connecting", "unreachable", "connecting", "asking");
  expect(useDialog.getState()).toBeNull();
});
