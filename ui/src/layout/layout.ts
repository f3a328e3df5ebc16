import * as v from "valibot";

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
  /** The session in front, by task. */
  activeTabs: v.fallback(v.record(v.string(), v.string()), {}),
  collapsedProjects: v.fallback(v.array(v.string()), []),
  sidebarWidth: v.fallback(
    v.pipe(v.number(), v.transform(clampSidebarWidth)),
    SIDEBAR_WIDTH.initial,
  ),
  lastAgent: v.fallback(v.nullable(v.string()), null),
});

export type Selection = v.InferOutput<typeof selectionSchema>;
export type Layout = v.InferOutput<typeof layoutSchema>;

export const DEFAULT_LAYOUT: Layout = v.parse(layoutSchema, { version: 1 });

export function parseLayout(saved: unknown): Layout {
  const result = v.safeParse(layoutSchema, saved);
  return result.success ? result.output : DEFAULT_LAYOUT;
}

/** Drops what refers to things that have gone. Returns the same object if nothing has. */
export function pruneLayout(layout: Layout, exists: (id: string) => boolean): Layout {
  const tabs = Object.entries(layout.activeTabs);
  const liveTabs = tabs.filter(([task, session]) => exists(task) && exists(session));
  const collapsedProjects = layout.collapsedProjects.filter(exists);
  const selection = pruneSelection(layout.selection, exists);
  const unchanged =
    liveTabs.length === tabs.length &&
    collapsedProjects.length === layout.collapsedProjects.length &&
    selection === layout.selection;
  if (unchanged) return layout;
  return { ...layout, selection, collapsedProjects, activeTabs: Object.fromEntries(liveTabs) };
}

function pruneSelection(
  selection: Selection | null,
  exists: (id: string) => boolean,
): Selection | null {
  if (!selection || exists(selection.id)) return selection;
  if (selection.kind !== "task" || !exists(selection.project)) return null;
  return { kind: "project", id: selection.project };
}
