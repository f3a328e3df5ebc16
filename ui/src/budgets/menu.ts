import { Wallet } from "lucide-react";
import type { MenuItem } from "../design/Menu";
import { openDialog } from "../dialogs/store";

export function budgetItem(scope: "project" | "task", id: string): MenuItem {
  return {
    label: "Set budget",
    icon: Wallet,
    command: `budget.set_${scope}`,
    run: () => openDialog({ kind: "budget", scope, id }),
  };
}
