import "./usage.css";
import { Tabs } from "@base-ui/react/tabs";
import { BudgetsPage } from "../budgets/BudgetsPage";
import { LargeDialog } from "../dialogs/LargeDialog";
import { ImportPage } from "./ImportPage";
import { UsagePage } from "./UsagePage";
import { type CostPage, PAGES, useView } from "./view";

export function CostDialog() {
  const page = useView((view) => view.page);
  return (
    <Tabs.Root value={page} onValueChange={(next: CostPage) => useView.setState({ page: next })}>
      <LargeDialog title="Cost" tools={<PageTabs page={page} />}>
        <Tabs.Panel key={page} className="cost" value={page} tabIndex={-1}>
          {page === "Usage" && <UsagePage />}
          {page === "Budgets" && <BudgetsPage />}
          {page === "Import" && <ImportPage />}
        </Tabs.Panel>
      </LargeDialog>
    </Tabs.Root>
  );
}

function PageTabs({ page }: { page: CostPage }) {
  return (
    <Tabs.List className="page-tabs cost-pages grow" aria-label="Pages" activateOnFocus>
      {PAGES.map((name) => (
        <Tabs.Tab
          key={name}
          value={name}
          data-default={(name === page && name !== "Usage") || undefined}
        >
          {name}
        </Tabs.Tab>
      ))}
    </Tabs.List>
  );
}
