import { useQuery } from "@tanstack/react-query";
import { Download, X } from "lucide-react";
import { useEffect, useMemo } from "react";
import type { Period, UsageFilter, UsageReport } from "../api/generated";
import { refresh } from "../api/queries";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { MachineCosts } from "../machines/MachineCosts";
import { Breakdown } from "./Breakdown";
import { PriceNote, UnattributedNote, UnpricedNotice } from "./Caveats";
import { DayChart } from "./DayChart";
import { EXPORT_FAILED, exportUsage, forgetExport, useExport } from "./export";
import { type Answer, usageQuery } from "./queries";
import { Segments } from "./Segments";
import { useToday } from "./today";
import { Totals } from "./Totals";
import { DAYS_UP_TO_TODAY, filtersOf, useView, widen } from "./view";

const PERIODS = [
  { value: "today", label: "Today" },
  { value: "week", label: "Week" },
  { value: "month", label: "Month" },
  { value: "year", label: "Year" },
] as const;

const SPANS: Record<Period, string> = {
  today: "today",
  week: "this week",
  month: "this month",
  year: "in the last 365 days",
};

export function UsagePage() {
  const period = useView((view) => view.period);
  const narrowings = useView((view) => view.narrowings);
  const today = useToday();
  const { filter, charted } = useMemo(
    () => filtersOf({ period, narrowings }, today),
    [period, narrowings, today],
  );
  const { data, error: reportError } = useQuery(usageQuery(filter));
  const { data: chart, error: chartError } = useQuery(usageQuery(charted));
  const error = reportError ?? chartError;
  return (
    <>
      <Toolbar filter={filter} />
      <div className="cost-body">
        <ExportOutcome filter={filter} />
        {error && (
          <ErrorNotice title="Could not read the usage" error={error}>
            <Button onClick={() => void refresh(["usage"])}>Try again</Button>
          </ErrorNotice>
        )}
        {data && chart && <Report report={data.report} chart={chart} />}
        {!data && !error && <p className="nothing-found after-a-moment">Adding it up…</p>}
      </div>
      {data && <PriceNote prices={data.report.prices} />}
    </>
  );
}

function Toolbar({ filter }: { filter: UsageFilter & { period: Period } }) {
  const narrowings = useView((view) => view.narrowings);
  const saving = useExport(({ state }) => state === "saving");
  return (
    <div className="cost-toolbar">
      <Segments
        first
        label="Period"
        options={PERIODS}
        value={filter.period}
        onChange={(period) => useView.setState({ period })}
      />
      <div className="narrowings grow">
        {narrowings.map((each) => (
          <button key={each.by} aria-label={`Show every ${each.by}`} onClick={() => widen(each)}>
            <span className="truncate">{each.name}</span>
            <X />
          </button>
        ))}
      </div>
      <Button disabled={saving} onClick={() => void exportUsage(filter)}>
        <Download />
        Export CSV…
      </Button>
    </div>
  );
}

function ExportOutcome({ filter }: { filter: UsageFilter }) {
  const outcome = useExport();
  useEffect(() => forgetExport, [filter]);
  if (outcome.state === "failed")
    return <ErrorNotice title={EXPORT_FAILED} error={outcome.error} />;
  if (outcome.state !== "saved") return null;
  return <output className="hint selectable">Saved as {outcome.file}</output>;
}

function Report({ report, chart }: { report: UsageReport; chart: Answer }) {
  const period = chart.filter.period ?? "today";
  const title = period === "today" ? `The last ${DAYS_UP_TO_TODAY} days` : "By day";
  return (
    <>
      <Totals usage={report.totals} />
      <MachineCosts report={report} />
      {chart.report.totals.calls > 0 && (
        <DayChart title={title} report={chart.report} period={period} />
      )}
      <UnpricedNotice report={report} />
      {report.totals.calls > 0 ? <Breakdown report={report} /> : <Nothing span={SPANS[period]} />}
      <UnattributedNote {...report.unattributed} />
    </>
  );
}

function Nothing({ span }: { span: string }) {
  return (
    <div className="no-usage">
      <strong>No usage {span}</strong>
      <p className="muted">Agents that run in Berth are counted as they work.</p>
      <Button onClick={() => useView.setState({ page: "Import" })}>Import past transcripts</Button>
    </div>
  );
}
