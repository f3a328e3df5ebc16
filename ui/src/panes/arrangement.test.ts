import * as v from "valibot";
import { expect, test } from "vitest";
import { evenOut, focusTab, moveTab, reconcile, toggleZoom } from "./arrangement";
import { dropOn } from "./dropping";
import { fits, MIN_PANE, neighbour, overlap, plan, planView } from "./geometry";
import { alongStrip, towards } from "./moves";
import { growFocused, moveDivider } from "./resizing";
import { arrangementSchema } from "./saved";
import { panesOf, paneWith, sum, tabsOf } from "./tree";

const AREA = { width: 1200, height: 800 };
const SIDES = ["left", "right", "up", "down"];

/** `(a | (b* c / d))`: `|` parts a row, `/` a column, and `*` marks the focus. */
function sketch({ tree, focused }) {
  const draw = (node) =>
    node.kind === "pane"
      ? node.tabs.map((tab) => (tab === focused ? `${tab}*` : tab)).join(" ")
      : `(${node.parts.map(draw).join(node.axis === "row" ? " | " : " / ")})`;
  return draw(tree);
}

const start = (tabs) => reconcile(undefined, tabs.split(""));
const split = (from, tab, side, pane) => moveTab(from, tab, { kind: "split", pane, side });
const close = (from, gone) =>
  reconcile(
    from,
    tabsOf(from.tree).filter((tab) => tab !== gone),
  );
const widths = ({ tree }, area = AREA) => plan(tree, area).panes.map(({ box }) => box.width);

/** `(a | (b / c*))` */
const three = split(split(start("abc"), "b", "right", "a"), "c", "down", "b");
/** `(a | b | c*)` */
const columns = split(split(start("abc"), "b", "right", "a"), "c", "right", "b");

test("a split halves its pane, and closing it gives the room back", () => {
  expect(sketch(three)).toBe("(a | (b / c*))");
  expect(sketch(columns)).toBe("(a | b | c*)");
  expect(widths(columns)).toEqual([600, 300, 300]);
  expect(sketch(close(columns, "c"))).toBe("(a | b*)");
  expect(widths(close(columns, "c"))).toEqual([600, 600]);
});

test("the focus goes to the next tab, or to the pane that takes over the room", () => {
  expect(sketch(close(focusTab(start("abc"), "b"), "b"))).toBe("a c*");
  expect(sketch(close(focusTab(start("abc"), "c"), "c"))).toBe("a b*");
  expect(sketch(close(focusTab(three, "b"), "b"))).toBe("(a | c*)");
  expect(sketch(close(three, "a"))).toBe("(b / c*)");
});

test("a new tab goes behind the focused one", () => {
  expect(sketch(reconcile(three, "abcd".split("")))).toBe("(a | (b / c* d))");
});

test("a tab moves between panes and along its strip", () => {
  expect(sketch(moveTab(three, "c", { kind: "tabs", pane: "a", index: 0 }))).toBe("(c* a | b)");
  const row = start("abc");
  expect(sketch(moveTab(row, "a", alongStrip(row.tree, "a", 1)))).toBe("b a* c");
  expect(sketch(moveTab(row, "c", alongStrip(row.tree, "c", -1)))).toBe("a c* b");
  expect(alongStrip(row.tree, "a", -1)).toBeUndefined();
  expect(sketch(moveTab(row, "a", towards(row.tree, AREA, "a", "up")))).toBe("(a* / b c)");
  expect(towards(three.tree, AREA, "c", "down")).toBeUndefined();
});

test("a move to where the tab is changes nothing", () => {
  expect(split(three, "a", "left", "a")).toBe(three);
  expect(moveTab(three, "a", { kind: "tabs", pane: "a" })).toBe(three);
  expect(moveTab(three, "gone", { kind: "tabs", pane: "a" })).toBe(three);
});

test("neighbours are found on the screen, and not in the tree", () => {
  const from = ({ tree }, tab) => SIDES.map((side) => neighbour(tree, AREA, tab, side)?.front);
  expect(from(three, "c")).toEqual(["a", undefined, "b", undefined]);
  expect(from(growFocused(three, AREA, "column", 100), "a")[1]).toBe("c");
});

test("a zoom shows one pane, and ends with that pane or its focus", () => {
  const zoomed = toggleZoom(reconcile(three, "abcd".split("")));
  expect(planView(zoomed, AREA).panes.map(({ box }) => box)).toEqual([
    { left: 0, top: 0, ...AREA },
  ]);
  expect(focusTab(zoomed, "d").zoomed).toBe(true);
  expect(focusTab(zoomed, "a").zoomed).toBe(false);
  expect(close(zoomed, "c").zoomed).toBe(true);
  expect(close(close(zoomed, "c"), "d").zoomed).toBe(false);
});

test("a divider moves only its two neighbours, and stops at their minimum", () => {
  expect(widths(moveDivider(columns, AREA, "/0", 500))).toEqual([500, 400, 300]);
  expect(widths(moveDivider(columns, AREA, "/0", 5000))).toEqual([660, 240, 300]);
  expect(widths(growFocused(columns, AREA, "row", 40))).toEqual([600, 260, 340]);
  expect(widths(growFocused(focusTab(columns, "b"), AREA, "row", 40))).toEqual([600, 340, 260]);
  expect(widths(evenOut(columns))).toEqual([400, 400, 400]);
});

test("a small window squeezes the largest pane first, and refuses only further splits", () => {
  expect(widths(columns, { ...AREA, width: 800 })).toEqual([320, 240, 240]);
  const tiny = { ...AREA, width: 600 };
  expect(widths(columns, tiny)).toEqual([200, 200, 200]);
  expect(fits(three.tree, columns.tree, tiny)).toBe(false);
  expect(fits(columns.tree, evenOut(columns).tree, tiny)).toBe(true);
});

test.each([
  [
    { x: 10, y: 10 },
    { kind: "tabs", index: 0 },
  ],
  [
    { x: 90, y: 10 },
    { kind: "tabs", index: 1 },
  ],
  [
    { x: 900, y: 10 },
    { kind: "tabs", index: 2 },
  ],
  [{ x: 600, y: 400 }, { kind: "tabs" }],
  [
    { x: 50, y: 400 },
    { kind: "split", side: "left" },
  ],
  [
    { x: 1000, y: 790 },
    { kind: "split", side: "down" },
  ],
])("a drop at %j means %j", (point, to) => {
  const tabs = [0, 100].map((left) => ({ left, top: 6, width: 98, height: 26 }));
  const [placed] = plan(start("ab").tree, AREA).panes;
  expect(dropOn(placed, tabs, point).to).toEqual({ ...to, pane: "a" });
});

function seeded(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

function randomStep(now, { below, pick }, newTab) {
  const tabs = tabsOf(now.tree);
  return pick([
    () => reconcile(now, [...tabs, newTab]),
    () => split(reconcile(now, [...tabs, newTab]), newTab, pick(SIDES), pick(tabs)),
    () => split(now, pick(tabs), pick(SIDES), pick(tabs)),
    () => moveTab(now, pick(tabs), { kind: "tabs", pane: pick(tabs), index: below(4) }),
    () => close(now, pick(tabs)) ?? now,
    () => focusTab(now, pick(tabs)),
    () => growFocused(now, AREA, pick(["row", "column"]), below(1000) - 500),
    () => moveDivider(now, AREA, pick(plan(now.tree, AREA).dividers)?.id, below(1400) - 100),
    () => pick([toggleZoom, evenOut])(now),
  ])();
}

function brokenRules(node, parentAxis) {
  const rules =
    node.kind === "pane"
      ? { "its front is one of its tabs": node.tabs.includes(node.front) }
      : { "two parts": node.parts.length > 1, "axes alternate": node.axis !== parentAxis };
  const own = Object.entries({ ...rules, "a share": node.share > 0 && node.share < Infinity });
  return [
    ...own.filter(([, holds]) => !holds).map(([rule]) => rule),
    ...(node.parts ?? []).flatMap((part) => brokenRules(part, node.axis)),
  ];
}

function expectSound({ tree, focused, zoomed }) {
  expect(brokenRules(tree)).toEqual([]);
  expect(new Set(tabsOf(tree)).size).toBe(tabsOf(tree).length);
  expect(paneWith(tree, focused)?.front).toBe(focused);
  expect(zoomed && tree.kind === "pane").toBe(false);
}

function expectTiled(tree) {
  const boxes = plan(tree, AREA).panes.map(({ box }) => box);
  const collide = (a, b) => a !== b && overlap(a, b, "row") > 0 && overlap(a, b, "column") > 0;
  expect(sum(boxes.map(({ width, height }) => width * height))).toBe(AREA.width * AREA.height);
  expect(boxes.filter((a) => boxes.some((b) => collide(a, b)))).toEqual([]);
  expect(boxes.filter((b) => b.width < MIN_PANE.width || b.height < MIN_PANE.height)).toEqual([]);
}

function* randomHistory(random) {
  let now = start("a");
  for (let step = 0; step < 80; step += 1) {
    const next = randomStep(now, random, `t${step}`);
    if (fits(now.tree, next.tree, AREA)) yield (now = next);
  }
}

const SEEDS = Array.from({ length: 20 }, (_, index) => index * 7919 + 1);

test.each(SEEDS)("any history leaves a sound tree that tiles the area (seed %i)", (seed) => {
  let most = 0;
  for (const now of randomHistory(seeded(seed))) {
    expectSound(now);
    expectTiled(now.tree);
    const saved = v.parse(arrangementSchema, JSON.parse(JSON.stringify(now)));
    expect(reconcile(saved, tabsOf(now.tree))).toEqual(now);
    most = Math.max(most, panesOf(now.tree).length);
  }
  expect(most).toBeGreaterThan(2);
});

const JUNK = [null, -1, 0, 1e308, "", "a", "t1", "split", [], {}, ["t1", "t1"], true];

function damage(value, random) {
  if (random.below(12) === 0) return random.pick(JUNK);
  if (Array.isArray(value)) return value.map((item) => damage(item, random));
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([k, item]) => [k, damage(item, random)]));
}

test.each(SEEDS)("a damaged value loses no tab (seed %i)", (seed) => {
  const random = seeded(seed);
  for (const now of randomHistory(random)) {
    const tabs = tabsOf(now.tree);
    const mended = reconcile(v.parse(arrangementSchema, damage(now, random)), tabs);
    expectSound(mended);
    expect(new Set(tabsOf(mended.tree))).toEqual(new Set(tabs));
  }
});
