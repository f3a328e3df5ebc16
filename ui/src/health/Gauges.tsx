import { TriangleAlert } from "lucide-react";
import type { Gauge } from "../api/generated";
import { Meter } from "../design/Meter";
import { briefDuration } from "../design/time";
import { byteSize } from "../design/wording";
import { against, UNKNOWN } from "./figures";
import { plot, type Plot } from "./trend";
import { isOver } from "./trouble";

export function Gauges({ gauges, now }: { gauges: Gauge[]; now: number }) {
  return (
    <>
      <p className="hint">
        What Berth itself uses. Each bound allows for the sessions and tasks that are open now.
      </p>
      <div className="gauges">
        {gauges.map((gauge) => (
          <GaugeCard key={gauge.resource} gauge={gauge} now={now} />
        ))}
      </div>
    </>
  );
}

function GaugeCard({ gauge, now }: { gauge: Gauge; now: number }) {
  const { title, value, bound, is_bytes } = gauge;
  const figure = (amount: number) => (is_bytes ? byteSize(amount) : amount.toLocaleString("en"));
  const history = plot(gauge, now);
  const span = history && briefDuration(history.spanMs);
  return (
    <div className="gauge" role="group" aria-label={title}>
      <div className="row-title">
        <span className="grow truncate muted">{title}</span>
        {isOver(gauge) && (
          <span className="result" data-tone="danger">
            <TriangleAlert />
            Over
          </span>
        )}
      </div>
      <p className="selectable">
        <strong>{value === null ? UNKNOWN : figure(value)}</strong>{" "}
        <span className="hint">of {figure(bound)}</span>
      </p>
      <Meter {...against(value ?? 0, bound)} />
      <Chart history={history} />
      <p className="gauge-caption">
        {history && span !== "now" ? `Last ${span} · peak ${figure(history.peak)}` : "No trend yet"}
      </p>
    </div>
  );
}

function Chart({ history }: { history: Plot | undefined }) {
  const { points, bound } = history ?? {};
  const end = points?.split(" ").at(-1)?.split(",")[0];
  return (
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
      {points && <polygon points={`0,100 ${points} ${end},100`} />}
      {points && <polyline points={points} />}
      {bound !== undefined && <line x2={100} y1={bound} y2={bound} />}
    </svg>
  );
}
