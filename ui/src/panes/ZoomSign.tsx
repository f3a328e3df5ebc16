import { Minimize2 } from "lucide-react";
import { runCommand } from "../commands/run";
import { panesOf, type Tree } from "./tree";

export function ZoomSign({ tree }: { tree: Tree }) {
  const hidden = panesOf(tree).length - 1;
  return (
    <button
      type="button"
      className="zoom-sign"
      title="Zoom out"
      onClick={() => runCommand("pane.zoom")}
    >
      <Minimize2 />
      Zoomed
      <span>
        {hidden} {hidden === 1 ? "pane" : "panes"} hidden
      </span>
    </button>
  );
}
