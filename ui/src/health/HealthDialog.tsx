import "./dialog.css";
import { Tabs } from "@base-ui/react/tabs";
import { useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { lazy, Suspense } from "react";
import { LargeDialog } from "../dialogs/LargeDialog";
import { openDialog } from "../dialogs/store";
import { MachinePicker } from "../machines/MachinePicker";
import { useIncidents } from "./incidents";
import { HealthMachine } from "./machine";
import { diskQuery, healthQuery, previewQuery } from "./queries";
import { type HealthPage, PAGES, troubleIn } from "./trouble";

const Pages = lazy(async () => ({ default: (await import("./Pages")).Pages }));

/** Takes the keyboard and starts measuring at once, while the pages load. */
export function HealthDialog({
  page = "Overview",
  machine,
}: {
  page?: HealthPage;
  machine?: string;
}) {
  // Held here, so that a change of page does not walk the disk again.
  useQuery(diskQuery(machine));
  useQuery(previewQuery(machine));
  const health = useQuery(healthQuery(machine));
  const incidents = useIncidents();
  const trouble = health.data && troubleIn({ ...health.data, incidents });
  const tabs = (
    <Tabs.List className="page-tabs health-pages grow" aria-label="Pages" activateOnFocus>
      {PAGES.map((name) => (
        <Tabs.Tab key={name} value={name} data-default={name === page || undefined}>
          {name}
          {trouble?.[name] && <TriangleAlert role="img" aria-label="needs a look" />}
        </Tabs.Tab>
      ))}
    </Tabs.List>
  );
  return (
    <Tabs.Root
      value={page}
      onValueChange={(next: HealthPage) => openDialog({ kind: "health", page: next, machine })}
    >
      <LargeDialog
        title="Health"
        tools={
          <>
            {tabs}
            <MachinePicker
              machine={machine}
              onChange={(other) => openDialog({ kind: "health", page, machine: other })}
            />
          </>
        }
      >
        <Suspense>
          <HealthMachine key={machine} value={machine}>
            <Pages page={page} health={health.data} error={health.error} />
          </HealthMachine>
        </Suspense>
      </LargeDialog>
    </Tabs.Root>
  );
}
