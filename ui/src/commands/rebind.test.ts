import { expect, test, vi } from "vitest";
import { changeSetting, useSettings } from "../settings/current";
import { addShortcut, removeShortcut } from "./rebind";
import { registerCommands } from "./registry";
import { parseShortcut } from "./shortcuts";

vi.mock("../settings/current", async (original) => ({
  ...(await original()),
  changeSetting: vi.fn(),
}));

const withKeys = (...keys) => ({ keys: { mac: keys, other: keys } });
registerCommands({ first: withKeys("F1", "F2"), second: withKeys("F3") });

/** What an edit writes to `[keys]`, when that holds `keys`. */
async function written(keys, edit) {
  useSettings.setState({ keys });
  changeSetting.mockClear();
  await edit();
  return Object.fromEntries(changeSetting.mock.calls.map(([[, id], value]) => [id, value]));
}

const [F1, F2, F3, F4] = ["F1", "F2", "F3", "F4"].map((text) => parseShortcut(text));

test("a shortcut is taken from its owner, and put where the old one was", async () => {
  const edit = () => addShortcut("first", F3, F1);
  expect(await written({}, edit)).toEqual({ second: "", first: ["F3", "F2"] });
});

test("an edit does not take back a default that the file gives to another command", async () => {
  const edit = () => addShortcut("first", F4);
  expect(await written({ second: ["F1"] }, edit)).toEqual({ first: ["F2", "F4"] });
});

test("recording a shortcut over itself changes nothing", async () => {
  expect(await written({}, () => addShortcut("first", F1, F1))).toEqual({});
});

test("removing the last readable shortcut does not bring the defaults back", async () => {
  const edit = () => removeShortcut("first", F2);
  expect(await written({ first: ["F2", "Crtl+K"] }, edit)).toEqual({ first: "" });
});
