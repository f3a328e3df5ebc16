// The README's chart: one small panel for each resource, each from zero.
import { endsOf, type Standard } from "./judge.ts";
import { MIB, totalOf, type Kind, type Sample } from "./sample.ts";

interface Panel {
  title: string;
  isBytes: boolean;
  valueOf: (sample: Sample) => number;
}

const memory = (title: string, role: string): Panel => ({
  title,
  isBytes: true,
  valueOf: ({ values }) => values[`memory/${role}`] ?? 0,
});
const total = (title: string, kind: Kind): Panel => ({
  title,
  isBytes: kind === "disk",
  valueOf: (sample) => totalOf(sample, kind),
});

const PANELS = [
  memory("Core", "core"),
  memory("27 hosts", "hosts"),
  memory("2 bridges", "bridges"),
  memory("Built-in agent", "agent"),
  memory("Window", "window"),
  memory("Webview", "webview"),
  total("Descriptors", "descriptors"),
  total("Threads", "threads"),
  total("Watches", "watches"),
  total("Processes", "processes"),
  total("Core's timers", "timers"),
  total("Rows*", "rows"),
  total("Disk*", "disk"),
  total("Files", "files"),
  total("Git refs", "refs"),
];

const COLUMNS = 4;
const MARGIN = 24;
const GAP = 28;
const PLOT = { width: 190, height: 64, top: 10 };
const ROW_HEIGHT = 128;
const HEAD_HEIGHT = 96;
const WIDTH = 2 * MARGIN + COLUMNS * (PLOT.width + GAP) - GAP;
const HEIGHT = HEAD_HEIGHT + Math.ceil(PANELS.length / COLUMNS) * ROW_HEIGHT + 18;
const HEADROOM = 1.25;

/** It has a background of its own, since a page's theme need not be the system's. */
const STYLE = `
svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --rule: #d1d9e0; --line: #0969da; }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --rule: #3d444d; --line: #4493f8; }
}
text { font: 12px system-ui, -apple-system, "Segoe UI", sans-serif; fill: var(--faint); }
.title { font-size: 16px; }
.title, .name { font-weight: 600; fill: var(--ink); }
.tick { font-size: 10px; }
.paper { fill: var(--paper); stroke: var(--rule); }
.filling { fill: var(--faint); opacity: 0.1; }
.axis { stroke: var(--rule); }
.area { fill: var(--line); opacity: 0.1; }
.line { fill: none; stroke: var(--line); stroke-width: 1.5; stroke-linejoin: round; }`;

const count = (value: number) => Math.round(value).toLocaleString("en");

function change(values: number[], isBytes: boolean, standard: Standard): string {
  const { first, last } = endsOf(values, standard);
  const medians = [first, last];
  if (!isBytes) return medians.map(count).join(" → ");
  return `${medians.map((bytes) => (bytes / MIB).toPrecision(3)).join(" → ")} MiB`;
}

function drawPanel({ title, isBytes, valueOf }: Panel, samples: Sample[], standard: Standard) {
  const values = samples.map(valueOf);
  const [days, top] = [values.length, Math.max(...values, 1) * HEADROOM];
  const base = PLOT.top + PLOT.height;
  const x = (day: number) => (((day - 1) / (days - 1)) * PLOT.width).toFixed(1);
  const y = (value: number) => (base - (value / top) * PLOT.height).toFixed(1);
  const points = values.map((value, index) => `${x(index + 1)},${y(value)}`).join(" ");
  const tick = (day: number, anchor: string, text = String(day)) =>
    `<text class="tick" x="${x(day)}" y="${base + 14}" text-anchor="${anchor}">${text}</text>`;
  return [
    `<text class="name">${title}</text>`,
    `<text x="${PLOT.width}" text-anchor="end">${change(values, isBytes, standard)}</text>`,
    `<rect class="filling" y="${PLOT.top}" width="${x(standard.steadyFrom)}" height="${PLOT.height}"/>`,
    `<polygon class="area" points="0,${base} ${points} ${PLOT.width},${base}"/>`,
    `<path class="axis" d="M0 ${base + 0.5}h${PLOT.width}"/>`,
    `<polyline class="line" points="${points}"/>`,
    tick(1, "start", "day 1"),
    tick(standard.steadyFrom, "middle"),
    tick(days, "end"),
  ].join("\n");
}

export function drawChart(samples: Sample[], standard: Standard): string {
  const { sessions = 0, tasks = 0, turns = 0 } = samples.at(-1)?.done ?? {};
  const title = `${samples.length} simulated days with 27 busy agents, and no restart`;
  const work = `${count(sessions)} sessions, ${count(tasks)} tasks and ${count(turns)} turns.`;
  const method = `Retention fills up in the grey days. Figures compare the ${standard.daysCompared} days from day ${standard.steadyFrom} with the last ${standard.daysCompared}.`;
  const note =
    "Memory is PSS. Every axis starts at zero. *Without usage history, closed tasks' summaries and the two open conversations, which are kept.";
  const panels = PANELS.map((panel, index) => {
    const x = MARGIN + (index % COLUMNS) * (PLOT.width + GAP);
    const y = HEAD_HEIGHT + Math.floor(index / COLUMNS) * ROW_HEIGHT;
    return `<g transform="translate(${x} ${y})">\n${drawPanel(panel, samples, standard)}\n</g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img">
<title>${title}</title>
<style>${STYLE}
</style>
<rect class="paper" x="0.5" y="0.5" width="${WIDTH - 1}" height="${HEIGHT - 1}" rx="8"/>
<text class="title" x="${MARGIN}" y="36">${title}</text>
<text x="${MARGIN}" y="57">${work} ${method}</text>
${panels.join("\n")}
<text x="${MARGIN}" y="${HEIGHT - 20}">${note}</text>
</svg>
`;
}
