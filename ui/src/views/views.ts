// What the main area can show in place of a task's panes.

import * as v from "valibot";

const viewSchema = v.variant("kind", [
  v.object({ kind: v.literal("review") }),
  v.object({ kind: v.literal("file"), path: v.string() }),
]);

export const viewsSchema = v.object({
  tabs: v.array(viewSchema),
  /** The id of the one that covers the panes. */
  front: v.nullable(v.string()),
  /** The id of the one that last did. */
  last: v.optional(v.string()),
});

export type View = v.InferOutput<typeof viewSchema>;
export type Views = v.InferOutput<typeof viewsSchema>;

export const NO_VIEWS: Views = { tabs: [], front: null };

/** Past this, opening a file closes the oldest that can go. */
export const MOST_VIEWS = 12;

export const viewId = (view: View) => (view.kind === "file" ? `file:${view.path}` : view.kind);

export function frontOf({ tabs, front }: Views): View | undefined {
  return tabs.find((tab) => viewId(tab) === front);
}

export function withView({ tabs }: Views, view: View, canGo: (view: View) => boolean): Views {
  const front = viewId(view);
  if (tabs.some((tab) => viewId(tab) === front)) return { tabs, front };
  const oldest = tabs.length >= MOST_VIEWS && tabs.find(canGo);
  const others = tabs.filter((tab) => tab !== oldest);
  return { tabs: view.kind === "review" ? [view, ...others] : [...others, view], front };
}

/** A neighbour takes the place of the one in front, and the panes that of the last. */
export function withoutView(views: Views, view: View): Views {
  const index = views.tabs.findIndex((tab) => viewId(tab) === viewId(view));
  if (index < 0) return views;
  const tabs = views.tabs.toSpliced(index, 1);
  if (views.front !== viewId(view)) return { ...views, tabs };
  const heir = tabs[index] ?? tabs.at(-1);
  return { tabs, front: heir ? viewId(heir) : null };
}
