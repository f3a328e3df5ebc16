// The shape of a task's splits. A tab is only an id here: what it shows is its owner's business.

export type Axis = "row" | "column";
export type Side = "left" | "right" | "up" | "down";

/** `share` is a weight: a node's length against the other parts of its split. */
export type Pane = {
  kind: "pane";
  share: number;
  tabs: string[];
  front: string;
};

export type Split = {
  kind: "split";
  share: number;
  axis: Axis;
  parts: Tree[];
};

export type Tree = Pane | Split;

export const axisOf = (side: Side): Axis =>
  side === "left" || side === "right" ? "row" : "column";

export const isBefore = (side: Side) => side === "left" || side === "up";

export const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0);

/** In reading order. */
export function panesOf(tree: Tree): Pane[] {
  return tree.kind === "pane" ? [tree] : tree.parts.flatMap(panesOf);
}

export function tabsOf(tree: Tree): string[] {
  return panesOf(tree).flatMap((pane) => pane.tabs);
}

export function paneWith(tree: Tree, tab: string): Pane | undefined {
  return panesOf(tree).find((pane) => pane.tabs.includes(tab));
}

export function mapPanes(tree: Tree, change: (pane: Pane) => Tree): Tree {
  if (tree.kind === "pane") return change(tree);
  return { ...tree, parts: tree.parts.map((part) => mapPanes(part, change)) };
}

export function replace(tree: Tree, old: Tree, replacement: Tree): Tree {
  if (tree === old) return replacement;
  if (tree.kind === "pane") return tree;
  return { ...tree, parts: tree.parts.map((part) => replace(part, old, replacement)) };
}

/** If the front tab goes, the next one comes forward, or else the one before. */
export function keepTabs(pane: Pane, keep: (tab: string) => boolean): Pane {
  const tabs = pane.tabs.filter(keep);
  const fromFront = pane.tabs.slice(Math.max(0, pane.tabs.indexOf(pane.front)));
  const front = fromFront.find((tab) => tabs.includes(tab)) ?? tabs.at(-1) ?? pane.front;
  return { ...pane, tabs, front };
}

/** Leaves no empty pane, no split of one part, and no split directly in one of the same axis. */
export function tidy(tree: Tree): Tree | undefined {
  if (tree.kind === "pane") return tree.tabs.length > 0 ? tree : undefined;
  const parts = remainingParts(tree).flatMap((part) => unnest(part, tree.axis));
  const [only, second] = parts;
  return second ? { ...tree, parts } : only && { ...only, share: tree.share };
}

/** A part that goes leaves its room to a neighbour, so closing a split undoes it exactly. */
function remainingParts(split: Split): Tree[] {
  const parts: Tree[] = [];
  let unclaimed = 0;
  for (const part of split.parts) {
    const kept = tidy(part);
    const heir = kept ?? parts.pop();
    if (!kept) unclaimed += part.share;
    if (!heir) continue;
    parts.push({ ...heir, share: heir.share + unclaimed });
    unclaimed = 0;
  }
  return parts;
}

function unnest(part: Tree, axis: Axis): Tree[] {
  if (part.kind === "pane" || part.axis !== axis) return [part];
  const scale = part.share / sum(part.parts.map(({ share }) => share));
  return part.parts.map((inner) => ({ ...inner, share: inner.share * scale }));
}

/** Gives each column the same width and each row the same height, however they are nested. */
export function evened(tree: Tree): Tree {
  if (tree.kind === "pane") return tree;
  const parts = tree.parts.map((part) => ({ ...evened(part), share: span(part, tree.axis) }));
  return { ...tree, parts };
}

/** How many panes stand in the longest line along `axis`. */
export function span(tree: Tree, axis: Axis): number {
  if (tree.kind === "pane") return 1;
  const spans = tree.parts.map((part) => span(part, axis));
  return tree.axis === axis ? sum(spans) : Math.max(...spans);
}
