import "./health.css";
import { Tabs } from "@base-ui/react/tabs";
import type { ApiError, Health } from "../api/generated";
import { ErrorNotice } from "../design/Notice";
import { useIsAway } from "../link/absence";
import { Checks } from "./Checks";
import { Footer } from "./Footer";
import { Gauges } from "./Gauges";
import { IncidentList } from "./IncidentList";
import { Jobs } from "./Jobs";
import { KeptWorktrees } from "./KeptWorktrees";
import { Reclaimable } from "./Reclaimable";
import { Strays } from "./Strays";
import { Summary } from "./Summary";
import { TaskLoads } from "./TaskLoads";
import type { HealthPage } from "./trouble";

interface Props {
  page: HealthPage;
  health: Health | undefined;
  error: ApiError | null;
}

export function Pages({ page, health, error }: Props) {
  // Without the core a call waits instead of failing, and the figures would pass for fresh.
  const away = useIsAway();
  const title = health ? "These figures are out of date" : "Could not measure";
  const trouble = away ? AWAY : error;
  return (
    <>
      {trouble && <ErrorNotice banner tone="warning" title={title} error={trouble} />}
      <Tabs.Panel key={page} className="health" value={page}>
        {health && <Page page={page} health={health} />}
        {!health && trouble && <IncidentList />}
        {!health && !trouble && <p className="nothing-found after-a-moment">Measuring…</p>}
      </Tabs.Panel>
      <Footer health={health} />
    </>
  );
}

const AWAY: ApiError = {
  kind: "disconnected",
  message: "Berth's core is not answering. The figures come back when it does",
  remedy: "",
};

function Page({ page, health }: { page: HealthPage; health: Health }) {
  switch (page) {
    case "Overview":
      return (
        <>
          <Summary health={health} />
          <IncidentList now={health.measured_at} />
          <Checks checks={health.checks} />
        </>
      );
    case "Tasks":
      return (
        <>
          <TaskLoads loads={health.tasks} />
          <Strays strays={health.strays} />
          <KeptWorktrees tasks={health.kept} />
        </>
      );
    case "Berth":
      return <Gauges gauges={health.gauges} now={health.measured_at} />;
    case "Upkeep":
      return (
        <>
          <Reclaimable jobs={health.jobs} />
          <Jobs jobs={health.jobs} now={health.measured_at} />
        </>
      );
  }
}
