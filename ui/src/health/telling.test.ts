import { beforeEach, expect, test, vi } from "vitest";
import { dismissToast, showToast } from "../toasts/show";
import { tellOf } from "./telling";

vi.mock("../dialogs/store", () => ({ useDialog: { getState: () => null } }));
vi.mock("../toasts/show", () => ({ showToast: vi.fn(), dismissToast: vi.fn() }));

const lost = (session, more = {}) => ({
  kind: "host_lost",
  task: null,
  session,
  text: `Lost ${session}.`,
  is_seen: false,
  ...more,
});

const shown = () => showToast.mock.calls.map(([{ lines }]) => lines);

beforeEach(() => {
  tellOf([]);
  vi.clearAllMocks();
});

test("an incident is told once, however often it is listed or repeats", () => {
  tellOf([lost("a"), lost("old", { is_seen: true })]);
  tellOf([lost("a", { count: 2, at: 99 })]);
  tellOf([lost("b"), lost("a")]);
  expect(shown()).toEqual([["Lost a."], ["Lost b.\n\nHealth has 1 more."]]);
});

test("seeing it takes its toast away, and it is news if it then happens again", () => {
  tellOf([lost("a")]);
  tellOf([lost("a", { is_seen: true })]);
  expect(dismissToast).toHaveBeenCalledWith(showToast.mock.calls[0][0].id);
  tellOf([lost("a")]);
  expect(shown()).toHaveLength(2);
});

test("many at once share a toast", () => {
  tellOf(["a", "b", "c", "d", "e"].map((session) => lost(session)));
  expect(shown()).toEqual([["Lost a.\n\nLost b.\n\nHealth has 3 more."]]);
});
