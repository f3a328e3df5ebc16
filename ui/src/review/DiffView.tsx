import { useLayoutEffect, useMemo, useRef } from "react";
import type { Diff } from "../api/generated";
import { Sheet } from "./sheet/sheet";
import { SheetView } from "./sheet/SheetView";

interface Props {
  task: string;
  diff: Pick<Diff, "from" | "to" | "files">;
}

/** A read-only diff. It scrolls by itself, and fills a flex column that has a height. */
export function DiffView({ task, diff: { files } }: Props) {
  const sheet = useMemo(() => new Sheet(task), [task]);
  const port = useRef<HTMLDivElement>(null);
  // What has been viewed is the desk's affair, and must hide nothing from a preview.
  useLayoutEffect(() => {
    const unmarked = files.map((file) => ({ ...file, viewed: false }));
    sheet.show(unmarked, [], false);
  }, [sheet, files]);
  return <SheetView ref={port} sheet={sheet} />;
}
