import { create } from "zustand";
import type { Period, UsageFilter } from "../api/generated";
import { openDialog } from "../dialogs/store";
import type { Grouping, Narrowing } from "./rows";

export const PAGES = ["Usage", "Budgets", "Import"] as const;

export type CostPage = (typeof PAGES)[number];

interface View {
  page: CostPage;
  period: Period;
  grouping: Grouping;
  narrowings: Narrowing[];
}

/** What the cost view shows. The period and the grouping outlast it. */
export const useView = create<View>(() => ({
  page: "Usage",
  period: "today",
  grouping: "project",
  narrowings: [],
}));

export function openCost(view: Partial<View> = {}): void {
  useView.setState({ page: "Usage", narrowings: [], ...view });
  openDialog({ kind: "cost" });
}

const NEXT_GROUPING = { project: "task", task: "model", agent: "model" } as const;

export function narrow(to: Narrowing): void {
  useView.setState(({ narrowings }) => ({
    narrowings: [...narrowings.filter(({ by }) => by !== to.by), to],
    grouping: NEXT_GROUPING[to.by],
  }));
  keepFocus();
}

export function widen(from: Narrowing): void {
  useView.setState(({ narrowings }) => ({
    narrowings: narrowings.filter((each) => each !== from),
    grouping: from.by,
  }));
  keepFocus();
}

/** The button that was pressed is about to go. */
function keepFocus(): void {
  document.querySelector<HTMLElement>(".cost [data-default]")?.focus();
}

export function narrowedTo(narrowings: Narrowing[]): UsageFilter {
  return Object.fromEntries(narrowings.map(({ by, id }) => [by, id]));
}
