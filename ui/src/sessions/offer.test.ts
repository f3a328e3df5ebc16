import { expect, test } from "vitest";
import { offerOf } from "./offer";

const availability = { state: "installed" };
const both = { view: "agent", has_terminal: true, availability, agent_view: { availability } };
const viewOnly = { ...both, has_terminal: false };
const unready = { ...viewOnly, agent_view: { availability: { state: "needs_provider" } } };

test.each([
  [both, undefined, "agent", "Agent view"],
  [both, "terminal", "terminal", undefined],
  [{ ...both, view: "terminal", agent_view: null }, "agent", "terminal", "Terminal only"],
  [viewOnly, "terminal", "agent", "Agent view only"],
  [unready, "terminal", "agent", "Needs a provider"],
])("an agent starts in the view that the menu says: %#", (agent, wanted, view, note) => {
  expect(offerOf(agent, wanted)).toEqual({ view, note });
});
