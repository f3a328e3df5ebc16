import { CircleCheck, CircleDashed, CircleMinus, CircleX, Contrast, TimerOff } from "lucide-react";
import type { Job, JobRun, Setback } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { Prose } from "../design/Prose";
import { clockTime } from "../design/time";
import { count, describeError } from "../design/wording";
import { openDialog } from "../dialogs/store";
import { Details } from "./Details";
import { ago, amountOf, due } from "./figures";
import { useHealthMachine } from "./machine";
import { useRunning } from "./running";
import { Section } from "./Section";

const FAILURES_IN_FULL = 2;

const RESULTS = {
  done: { Icon: CircleCheck, tone: "success", word: "Done" },
  nothing_to_do: { Icon: CircleMinus, tone: undefined, word: "Nothing to do" },
  failed: { Icon: CircleX, tone: "danger", word: "Failed" },
  timed_out: { Icon: TimerOff, tone: "warning", word: "Timed out" },
  running: { Icon: Contrast, tone: "accent", word: "Running" },
  never: { Icon: CircleDashed, tone: undefined, word: "Not run yet" },
};

export function Jobs({ jobs, now }: { jobs: Job[]; now: number }) {
  const tools = !useHealthMachine() && (
    <Button variant="quiet" onClick={() => openDialog({ kind: "settings", section: "Upkeep" })}>
      Change the rules
    </Button>
  );
  return (
    <Section title="Jobs" tools={tools}>
      <div className="card">
        {jobs.map((job) => (
          <JobRow key={job.name} job={job} now={now} />
        ))}
      </div>
    </Section>
  );
}

function JobRow({ job, now }: { job: Job; now: number }) {
  const { name, title, rule, last, due_at } = job;
  const run = useRunning(name);
  const isRunning = job.is_running || run.isPending;
  const { Icon, tone, word } = RESULTS[isRunning ? "running" : (last?.result ?? "never")];
  return (
    <div className="health-row job">
      <Icon data-tone={tone} />
      <div className="grow">
        <div className="row-title">
          <strong>{title}</strong>
          <span className="result" data-tone={tone}>
            {word}
          </span>
          <span className="hint" title={`Next at ${clockTime(due_at, now)}`}>
            {last && `${ago(last.started_at, now)} · `}
            {last ? "next" : "due"} {due(due_at, now)}
          </span>
        </div>
        <p className="hint">
          <Prose text={rule} />
        </p>
        {run.error && <ErrorNotice title="Could not run it" error={run.error} />}
        {last && <LastRun run={last} now={now} />}
      </div>
      <Button aria-label={`Run now: ${title}`} disabled={isRunning} onClick={() => run.mutate()}>
        Run now
      </Button>
    </div>
  );
}

function LastRun({ run, now }: { run: JobRun; now: number }) {
  const removed = run.removed.map(({ what }) => ({ what, note: "" }));
  const left = run.left_alone.map(({ what, because }) => ({
    what,
    note: `stays because ${because}`,
  }));
  const others = run.failures.slice(FAILURES_IN_FULL).map((setback) => ({
    what: `${describeSetback(setback, now)}.`,
    note: describeError(setback.error).join(" "),
  }));
  return (
    <>
      {run.count > 0 && (
        <Details summary={`Removed ${amountOf([run])}`} lines={removed} total={run.count} />
      )}
      {left.length > 0 && (
        <Details summary={`Left ${count(left.length, "item")} alone`} lines={left} />
      )}
      {run.failures.slice(0, FAILURES_IN_FULL).map((setback, index) => (
        <ErrorNotice
          key={index}
          tone={setback.retry_at === null ? "danger" : "warning"}
          title={describeSetback(setback, now)}
          error={setback.error}
        />
      ))}
      {others.length > 0 && (
        <Details summary={count(others.length, "more failure")} lines={others} />
      )}
    </>
  );
}

function describeSetback({ what, attempts, retry_at }: Setback, now: number): string {
  const failed = attempts === 1 ? "Failed once" : `Failed ${attempts} times`;
  const next = retry_at === null ? "parked until you run it" : `next try ${due(retry_at, now)}`;
  return `${failed}, ${next}: ${what}`;
}
