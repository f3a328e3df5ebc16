import { useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import type { Job, JobRun } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { byteSize } from "../design/wording";
import { Details } from "./Details";
import { amountOf } from "./figures";
import { useHealthMachine } from "./machine";
import { previewQuery } from "./queries";
import { useRunning } from "./running";
import { Section } from "./Section";

const wentWrong = ({ result }: JobRun) => result === "failed" || result === "timed_out";

export function Reclaimable({ jobs }: { jobs: Job[] }) {
  const { data: runs, error, isFetching, refetch } = useQuery(previewQuery(useHealthMachine()));
  const reclaim = useRunning();
  const amount = runs && amountOf(runs);
  const titleOf = (run: JobRun) => jobs.find(({ name }) => name === run.job)?.title ?? run.job;
  const lookAgain = (
    <Button variant="quiet" disabled={isFetching} onClick={() => void refetch()}>
      <RotateCw />
      {isFetching ? "Looking…" : "Look again"}
    </Button>
  );
  const unknown = error ? "Not known" : "Looking through what Berth keeps…";
  const unread = runs?.filter(wentWrong).map(titleOf) ?? [];
  return (
    <Section title="Reclaimable space" tools={lookAgain}>
      {error && <ErrorNotice title="Could not look for space to reclaim" error={error} />}
      {reclaim.error && <ErrorNotice title="Could not reclaim it" error={reclaim.error} />}
      <div className="card">
        <div className="health-row reclaimable">
          <div className="grow">
            <p>
              <strong>{runs ? (amount ?? "Nothing to reclaim") : unknown}</strong>
            </p>
            <output className="hint">
              {reclaim.data
                ? describeReclaimed(reclaim.data, titleOf)
                : "What the rules below no longer keep. It goes for good, now or at the next run."}
              {unread.length > 0 && !reclaim.data && ` There may be more in: ${unread.join(", ")}.`}
            </output>
          </div>
          <Button
            variant={amount ? "primary" : "plain"}
            disabled={!amount || isFetching || reclaim.isPending}
            onClick={() => reclaim.mutate()}
          >
            {reclaim.isPending ? "Reclaiming…" : "Reclaim"}
          </Button>
        </div>
        {runs?.map(
          (run) => run.count > 0 && <Preview key={run.job} run={run} title={titleOf(run)} />,
        )}
      </div>
    </Section>
  );
}

function Preview({ run, title }: { run: JobRun; title: string }) {
  const lines = run.removed.map(({ what, bytes }) => ({
    what,
    note: bytes ? byteSize(bytes) : "",
  }));
  return (
    <div className="preview">
      <Details summary={`${title}: ${amountOf([run])}`} lines={lines} total={run.count} />
    </div>
  );
}

function describeReclaimed(runs: JobRun[], titleOf: (run: JobRun) => string): string {
  const removed = `Removed ${amountOf(runs) ?? "nothing"}.`;
  const failed = runs.filter(wentWrong).map(titleOf);
  return failed.length > 0 ? `${removed} Did not finish: ${failed.join(", ")}.` : removed;
}
