import * as v from "valibot";
import { ageDrafts, draftSchema } from "../editor/drafts";
import { type Arrangement, reconcile } from "../panes/arrangement";
import { arrangementSchema } from "../panes/saved";
import { clampSideWidth, SIDE_TABS, SIDE_WIDTH } from "../side/shape";
import { viewsSchema } from "../views/views";

export const SIDEBAR_WIDTH = { min: 180, initial: 272, max: 480 };

export function clampSidebarWidth(width: number): number {
  return Math.round(Math.min(SIDEBAR_WIDTH.max, Math.max(SIDEBAR_WIDTH.min, width)));
}

const selectionSchema = v.variant("kind", [
  v.object({ kind: v.literal("project"), id: v.string() }),
  // `project` is what to show once the task has gone.
  v.object({ kind: v.literal("task"), id: v.string(), project: v.string() }),
  // A session that belongs to no task.
  v.object({ kind: v.literal("session"), id: v.string() }),
]);

// Each field falls back by itself, so one bad value does not cost the rest.
const layoutSchema = v.object({
  version: v.literal(1),
  selection: v.fallback(v.nullable(selectionSchema), null),
  /** Whether the grid of agents covers the selection. */
  gridOpen: v.fallback(v.boolean(), false),
  gridShowsShells: v.fallback(v.boolean(), false),
  /** The splits and tabs, by task. */
  arrangements: v.fallback(v.record(v.string(), arrangementSchema), {}),
  /** The review desk and the open files, by task. */
  views: v.fallback(v.record(v.string(), viewsSchema), {}),
  drafts: v.fallback(v.array(draftSchema), []),
  collapsedProjects: v.fallback(v.array(v.string()), []),
  sidebarWidth: v.fallback(
    v.pipe(v.number(), v.transform(clampSidebarWidth)),
    SIDEBAR_WIDTH.initial,
  ),
  sideOpen: v.fallback(v.boolean(), true),
  sideTab: v.fallback(v.picklist(SIDE_TABS), "changes"),
  sideWidth: v.fallback(v.pipe(v.number(), v.transform(clampSideWidth)), SIDE_WIDTH.initial),
  /** Whether a narrow desk has its list of files too. */
  listsDiffFiles: v.fallback(v.boolean(), false),
  splitDiffs: v.fallback(v.boolean(), false),
  lastAgent: v.fallback(v.nullable(v.string()), null),
  /** What was last chosen in the palette, newest first. */
  recentPicks: v.fallback(v.array(v.string()), []),
  /** When the window last asked for a newer release, and the one that it was last told of. */
  updatesCheckedAt: v.fallback(v.number(), 0),
  releaseFound: v.fallback(v.nullable(v.string()), null),
});

export type Selection = v.InferOutput<typeof selectionSchema>;
export type Layout = v.InferOutput<typeof layoutSchema>;

export const DEFAULT_LAYOUT: Layout = v.parse(layoutSchema, { version: 1 });

export function parseLayout(saved: unknown): Layout {
  const result = v.safeParse(layoutSchema, saved);
  return result.success ? result.output : DEFAULT_LAYOUT;
}

/** Drops what refers to things that have gone. `tabsOf` gives the tabs that a task has now. */
export function pruneLayout(
  layout: Layout,
  exists: (id: string) => boolean,
  tabsOf: (task: string) => string[],
): Layout {
  const arrangements: Record<string, Arrangement> = {};
  for (const [task, saved] of Object.entries(layout.arrangements)) {
    const arrangement = reconcile(saved, tabsOf(task));
    if (arrangement) arrangements[task] = arrangement;
  }
  const drafts = ageDrafts(layout.drafts, exists, Date.now());
  // A task that is restored has its unsaved files in their tabs again.
  const keepsViews = (task: string) => exists(task) || drafts.some((draft) => draft.task === task);
  return {
    ...layout,
    drafts,
    selection: pruneSelection(layout.selection, exists),
    collapsedProjects: layout.collapsedProjects.filter(exists),
    arrangements,
    views: Object.fromEntries(Object.entries(layout.views).filter(([task]) => keepsViews(task))),
  };
}

function pruneSelection(
  selection: Selection | null,
  exists: (id: string) => boolean,
): Selection | null {
  if (!selection || exists(selection.id)) return selection;
  if (selection.kind !== "task" || !exists(selection.project)) return null;
  return { kind: "project", id: selection.project };
}
