import { X } from "lucide-react";
import type { MenuItem } from "../design/Menu";
import { pathMenu } from "../files/actions";
import { askToCloseView } from "./actions";
import type { View } from "./views";

export function viewMenu(task: string, view: View): MenuItem[] {
  return [
    ...(view.kind === "file" ? pathMenu(task, view.path) : []),
    { label: "Close tab", icon: X, run: () => askToCloseView(task, view) },
  ];
}
