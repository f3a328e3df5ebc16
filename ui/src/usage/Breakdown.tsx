import { useQuery } from "@tanstack/react-query";
import { memo, useState } from "react";
import type { Usage, UsageReport } from "../api/generated";
import { agentsQuery } from "../api/queries";
import { Button } from "../design/Button";
import { onMachine } from "../machines/standing";
import { currentFacts } from "../workspace/current";
import { compact, costText, exactDollars, UNPRICED, whole } from "./money";
import { type Grouping, GROUPINGS, MOST_TASKS, type Narrowing, type Row, rowsOf } from "./rows";
import { Segments } from "./Segments";
import { BUCKETS, cacheHitRate } from "./tokens";
import { narrow, useView } from "./view";

const FIRST_ROWS = 12;

export function Breakdown({ report }: { report: UsageReport }) {
  const grouping = useView((view) => view.grouping);
  const agents = useQuery({ ...agentsQuery(), enabled: grouping === "agent" }).data?.agents ?? [];
  const [expanded, expand] = useState<Grouping>();
  const rows = rowsOf(report, grouping, agents).map(withMachine);
  const all = expanded === grouping;
  return (
    <section className="breakdown">
      <table aria-label={`By ${grouping}`}>
        <Head grouping={grouping} />
        <tbody>
          {(all ? rows : rows.slice(0, FIRST_ROWS)).map((row) => (
            <tr key={row.key}>
              <Name row={row} total={report.totals.cost_usd} />
              <Figures usage={row.usage} />
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > FIRST_ROWS && (
        <Button variant="quiet" onClick={() => expand(all ? undefined : grouping)}>
          {all ? "Show fewer" : `Show ${whole(rows.length - FIRST_ROWS)} more`}
        </Button>
      )}
      {all && grouping === "task" && rows.length >= MOST_TASKS && (
        <p className="hint">These are the {MOST_TASKS} dearest. The CSV has every one.</p>
      )}
    </section>
  );
}

/** Two machines may each have a project of the same name. */
function withMachine(row: Row): Row {
  const { projects = [], tasks = [] } = currentFacts() ?? {};
  const isIt = ({ id }: { id: string }) => id === row.narrowing?.id;
  const machine = (projects.find(isIt) ?? tasks.find(isIt))?.machine;
  if (!machine || !row.narrowing) return row;
  const name = onMachine(row.name, machine);
  return { ...row, name, narrowing: { ...row.narrowing, name } };
}

const Head = memo(function Head({ grouping }: { grouping: Grouping }) {
  return (
    <thead>
      <tr>
        <th scope="col">
          <Segments
            label="Group by"
            options={GROUPINGS}
            value={grouping}
            onChange={(next) => useView.setState({ grouping: next })}
          />
        </th>
        <th scope="col">Calls</th>
        {BUCKETS.map(({ key, label }) => (
          <th key={key} scope="col" className="bucket">
            {label}
          </th>
        ))}
        <th scope="col">Cache hits</th>
        <th scope="col">Cost</th>
      </tr>
    </thead>
  );
});

function Name({ row: { name, narrowing, usage }, total }: { row: Row; total: number | null }) {
  const share = total ? (usage.cost_usd ?? 0) / total : 0;
  return (
    <th scope="row" title={name}>
      <span className="share" style={{ width: `${share * 100}%` }} />
      {narrowing ? <NarrowButton to={narrowing} /> : <span className="truncate">{name}</span>}
    </th>
  );
}

function NarrowButton({ to }: { to: Narrowing }) {
  return (
    <button className="truncate" title={`Show only ${to.name}`} onClick={() => narrow(to)}>
      {to.name}
    </button>
  );
}

const Figures = memo(function Figures({ usage }: { usage: Usage }) {
  const cost = costText(usage);
  return (
    <>
      <td>{whole(usage.calls)}</td>
      {BUCKETS.map(({ key }) => (
        <td key={key} className="bucket" title={whole(usage[key])}>
          {compact(usage[key])}
        </td>
      ))}
      <td>{cacheHitRate(usage)}</td>
      <td className={cost === UNPRICED ? "unpriced" : ""} title={costText(usage, exactDollars)}>
        {cost}
      </td>
    </>
  );
});
