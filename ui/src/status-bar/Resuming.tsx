import { Play } from "lucide-react";
import type { Session } from "../api/generated";
import { Button } from "../design/Button";
import { StatusMark } from "../design/Status";
import { useIncidents } from "../health/incidents";
import { useLaunches } from "../launches/queue";
import { cancelResumes } from "../launches/resumes";
import { launchOf, waitsBecause } from "../launches/status";
import { resumable, resumeAll } from "../sessions/resumeAll";
import { focusPane } from "../workspace/focus";

/** Each button goes once it is pressed, and would take the focus with it. */
const fromPane = (work: () => Promise<void>) => () => {
  focusPane();
  void work();
};

/** The offer to resume agents that were cut off, and then how far that has come. */
export function Resuming({ sessions }: { sessions: Session[] }) {
  const launches = useLaunches();
  const { offered, waiting, halted } = resumable(sessions, launches, useIncidents());
  const queued = [...waiting, ...halted];
  const next = queued[0] && launchOf(launches, queued[0]);
  // While the queue moves, those that it is starting would be counted too.
  const rest = waiting.length > 0 ? 0 : offered.length + halted.length;
  if (!next && rest === 0) return null;
  return (
    <div className="status-resuming">
      {next && (
        <output className="status-item" title={waitsBecause(next)}>
          <StatusMark tone={next.is_halted ? "stalled" : "queued"} />
          <span className="truncate">
            {next.is_halted ? "Resuming halted" : `Resuming: ${waiting.length} to go`}
          </span>
        </output>
      )}
      {rest > 0 && (
        <Button variant="quiet" data-offer onClick={fromPane(resumeAll)}>
          <Play />
          Resume {next ? "the rest" : "all"} ({rest})
        </Button>
      )}
      {next && (
        <Button
          variant="quiet"
          aria-label="Cancel every queued resume"
          onClick={fromPane(() => cancelResumes(queued))}
        >
          Cancel
        </Button>
      )}
    </div>
  );
}
