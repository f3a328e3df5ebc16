import { expect, test } from "vitest";
import { MOST_VIEWS, NO_VIEWS, viewId, withoutView, withView } from "./views";

const file = (path) => ({ kind: "file", path });
const opened = (...views) => views.reduce((all, view) => withView(all, view, () => true), NO_VIEWS);

test("the review comes first, and nothing has two tabs", () => {
  const { tabs, front } = opened(file("review"), { kind: "review" }, file("review"));
  expect(tabs.map(viewId)).toEqual(["review", "file:review"]);
  expect(front).toBe("file:review");
});

test("past the limit the oldest tab goes, unless it must stay", () => {
  const full = opened(...Array.from({ length: MOST_VIEWS }, (_, n) => file(`${n}`)));
  const { tabs } = withView(full, file("new"), ({ path }) => path !== "0");
  expect(tabs.slice(0, 2)).toEqual([file("0"), file("2")]);
  expect(tabs).toHaveLength(MOST_VIEWS);
  expect(withView(full, file("new"), () => false).tabs).toHaveLength(MOST_VIEWS + 1);
});

test("closing the tab in front shows its neighbour, and at last the panes", () => {
  const one = withoutView(opened(file("a"), file("b")), file("b"));
  expect(one.front).toBe("file:a");
  expect(withoutView(one, file("a"))).toEqual(NO_VIEWS);
});
