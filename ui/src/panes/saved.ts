import * as v from "valibot";
import type { Tree } from "./tree";

const share = v.fallback(v.pipe(v.number(), v.minValue(1e-6), v.maxValue(1e6)), 1);

/** Stands in for a node that cannot be read. `reconcile` removes it, and finds its tabs a place. */
const EMPTY: Tree = { kind: "pane", share: 1, tabs: [], front: "" };

const treeSchema: v.GenericSchema<unknown, Tree> = v.fallback(
  v.variant("kind", [
    v.object({
      kind: v.literal("pane"),
      share,
      tabs: v.array(v.string()),
      front: v.fallback(v.string(), ""),
    }),
    v.object({
      kind: v.literal("split"),
      share,
      axis: v.picklist(["row", "column"]),
      parts: v.array(v.lazy(() => treeSchema)),
    }),
  ]),
  EMPTY,
);

/** Accepts any value. What it gives has the right types, and `reconcile` mends the rest. */
export const arrangementSchema = v.fallback(
  v.object({
    tree: treeSchema,
    focused: v.fallback(v.string(), ""),
    zoomed: v.fallback(v.boolean(), false),
  }),
  { tree: EMPTY, focused: "", zoomed: false },
);
