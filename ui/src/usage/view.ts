import { create } from "zustand";
import type { Period, UsageFilter } from "../api/generated";
import { queryClient } from "../api/queries";
import { openDialog } from "../dialogs/store";
import { addDays } from "./days";
import { usageQuery } from "./queries";
import type { Grouping, Narrowing } from "./rows";
import { useToday } from "./today";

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

/** Drawing the dialog twice, first with old figures, takes longer than waiting for the new ones. */
const FIGURES_WAIT_MS = 40;

export function openCost(view: Partial<View> = {}): void {
  useView.setState({ page: "Usage", narrowings: [], ...view });
  const open = () => openDialog({ kind: "cost" });
  if (useView.getState().page !== "Usage") return open();
  const filters = Object.values(filtersOf(useView.getState(), useToday.getState()));
  const figures = filters.map((filter) => queryClient.prefetchQuery(usageQuery(filter)));
  const patience = new Promise((resolve) => setTimeout(resolve, FIGURES_WAIT_MS));
  void Promise.race([Promise.all(figures), patience]).then(open);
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

/** One day makes no chart, so today is drawn beside the days before it. */
export const DAYS_UP_TO_TODAY = 14;

/** What the Usage page asks for: its figures, and its chart. */
export function filtersOf(
  { period, narrowings }: Pick<View, "period" | "narrowings">,
  today: string,
) {
  const narrowed: UsageFilter = Object.fromEntries(narrowings.map(({ by, id }) => [by, id]));
  const filter = { ...narrowed, period };
  const since = addDays(today, 1 - DAYS_UP_TO_TODAY);
  return { filter, charted: period === "today" ? { ...narrowed, since } : filter };
}
