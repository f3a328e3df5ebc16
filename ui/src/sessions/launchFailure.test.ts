import { expect, test, vi } from "vitest";
import { useSettingsFile } from "../settings/current";
import { reportLaunchFailure, useLaunchFailure } from "./launchFailure";

vi.mock("../workspace/current", () => ({ currentPlace: () => ({ task: { id: "task" } }) }));

const errorOf = (kind, message = "") => ({ kind, message, remedy: "" });

test.each([
  ["settings", false],
  ["launch", true],
])("a %s failure outlasts the mending of the settings: %s", (kind, stays) => {
  useSettingsFile.setState({ error: errorOf("settings", "line 1") });
  reportLaunchFailure({ owner: "task" }, errorOf(kind));
  useSettingsFile.setState({ error: errorOf("settings", "line 2") });
  expect(useLaunchFailure.getState()).not.toBeNull();
  useSettingsFile.setState({ error: null });
  expect(useLaunchFailure.getState() !== null).toBe(stays);
});
