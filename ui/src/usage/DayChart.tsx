import "./chart.css";
import { type KeyboardEvent, type PointerEvent, useMemo, useState } from "react";
import type { Period, UsageReport } from "../api/generated";
import {
  barPath,
  type Chart,
  chartOf,
  describeBar,
  HEIGHT,
  pricedPath,
  stepped,
  unpricedPath,
} from "./chart";
import { dollars } from "./money";

interface Props {
  title: string;
  report: UsageReport;
  period: Period;
}

/** One tab stop. To assistive technology it is a slider over the days, which reads each one out. */
export function DayChart({ title, report, period }: Props) {
  const chart = useMemo(() => chartOf(report, period), [report, period]);
  const { bars, slots, top } = chart;
  const [chosen, choose] = useState<string>();
  const found = bars.findIndex(({ day }) => day === chosen);
  const index = found < 0 ? bars.length - 1 : found;
  const bar = bars[index];
  const facts = bar ? describeBar(bar) : [];

  const onPointerMove = ({ clientX, currentTarget }: PointerEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    choose(bars[Math.floor(((clientX - left) / width) * slots)]?.day);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const next = stepped(index, event.key, bars.length);
    if (next === undefined) return;
    event.preventDefault();
    choose(bars[next]?.day);
  };
  return (
    <figure className="chart">
      <figcaption>
        <h3>{title}</h3>
        <p className="chart-readout" aria-hidden>
          {facts.map((fact) => (
            <span key={fact}>{fact}</span>
          ))}
        </p>
      </figcaption>
      <div className="chart-scale" aria-hidden>
        {[top, top / 2, 0].map((usd) => (
          <span key={usd}>{dollars(usd).replace(/\.00$/, "")}</span>
        ))}
      </div>
      <div
        className="chart-plot"
        role="slider"
        tabIndex={0}
        aria-label={title}
        aria-valuemin={1}
        aria-valuemax={bars.length}
        aria-valuenow={index + 1}
        aria-valuetext={facts.join(", ")}
        onPointerMove={onPointerMove}
        onPointerLeave={() => choose(undefined)}
        onKeyDown={onKeyDown}
      >
        <Bars chart={chart} chosen={index} />
      </div>
      <Ticks chart={chart} />
    </figure>
  );
}

function Bars({ chart, chosen }: { chart: Chart; chosen: number }) {
  const [priced, unpriced] = useMemo(() => [pricedPath(chart), unpricedPath(chart)], [chart]);
  const usd = chart.bars[chosen]?.usage?.cost_usd;
  return (
    <svg viewBox={`0 0 ${chart.slots} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden>
      <path className="chart-lines" d={`M0 0H${chart.slots}M0 ${HEIGHT / 2}H${chart.slots}`} />
      <rect className="chart-cursor" x={chosen} width={1} height={HEIGHT} />
      <path className="chart-bars" d={priced} />
      {usd ? <path className="chart-chosen" d={barPath(chart, chosen, usd)} /> : null}
      <path className="chart-unpriced" d={unpriced} />
    </svg>
  );
}

function Ticks({ chart: { ticks, slots } }: { chart: Chart }) {
  return (
    <div className="chart-ticks" aria-hidden>
      {ticks.map(({ index, label }) => (
        <span key={index} style={{ left: `${((index + 0.5) / slots) * 100}%` }}>
          {label}
        </span>
      ))}
    </div>
  );
}
