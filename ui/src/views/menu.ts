import { X } from "lucide-react";
import type { MenuItem } from "../design/Menu";
import { askToCloseView } from "./actions";
import type { View } from "./views";

export function viewMenu(task: string, view: View): MenuItem[] {
  return [{ label: "Close tab", icon: X, run: () => askToCloseView(task, view) }];
}
