import { STATES } from "../activity/states";
import { isAgent } from "../agents/availability";
import type {
  Activity,
  AgentState,
  Outcome,
  ProcessName,
  Session,
  StopReport,
  TurnOutcome,
} from "../api/generated";
import type { Status } from "../design/Status";
import { awayOf } from "../machines/absence";
import { OUTCOMES } from "../turns/wording";

/** Only the signals that have the same number on Linux and macOS. */
const SIGNALS: Record<number, string> = {
  1: "SIGHUP",
  2: "SIGINT",
  3: "SIGQUIT",
  4: "SIGILL",
  6: "SIGABRT",
  8: "SIGFPE",
  9: "SIGKILL",
  11: "SIGSEGV",
  13: "SIGPIPE",
  15: "SIGTERM",
};

/** The outcomes that a state's own word would hide. */
const HIDDEN_BY: Partial<Record<AgentState, TurnOutcome[]>> = {
  failed: ["refused", "token_limit", "turn_limit"],
  idle: ["over_budget"],
};

type Ending = Pick<Session, "status" | "outcome" | "stopped">;

export function sessionStatus(session: Session): Status {
  const away = awayOf(session);
  if (away) return away;
  if (session.status !== "running") return endedStatus(session);
  const { state, degraded } = session.activity;
  // Nothing more is expected of a shell, so its silence is no news.
  const quiet = state === "unknown" && !isAgent(session);
  const status: Status = quiet
    ? { tone: "running", word: "Running" }
    : activityStatus(session.activity);
  return degraded.length > 0 ? { ...status, degraded: true } : status;
}

function activityStatus({ state, last_turn }: Activity): Status {
  const isHidden = last_turn && HIDDEN_BY[state]?.includes(last_turn.outcome);
  return isHidden ? { ...STATES[state], ...OUTCOMES[last_turn.outcome] } : STATES[state];
}

function endedStatus({ status, outcome, stopped }: Ending): Status {
  if (status === "interrupted") return { tone: "interrupted", word: "Interrupted" };
  if (stopped) return { tone: "interrupted", word: "Stopped" };
  if (outcome?.timed_out) return { tone: "failed", word: "Timed out" };
  if (typeof outcome?.signal === "number") return { tone: "failed", word: "Killed" };
  if (typeof outcome?.exit_code !== "number") return { tone: "interrupted", word: "Ended" };
  if (outcome.exit_code === 0) return { tone: "finished", word: "Exited" };
  return { tone: "failed", word: `Exit ${outcome.exit_code}` };
}

/** How a session that is no longer running came to its end. */
export function describeEnding({ status, outcome, stopped }: Ending): string {
  if (status === "interrupted") return "Interrupted; its last moments of output may be missing";
  const how = outcome && describeOutcome(outcome);
  const why = (stopped && "Stopped by Berth") || (outcome?.timed_out && "Timed out");
  if (why) return how ? `${why}. ${how}` : why;
  return how ?? "Ended with an unknown outcome";
}

function describeOutcome({ signal, exit_code }: Outcome): string | undefined {
  if (signal === null) return exit_code === null ? undefined : `Exited with code ${exit_code}`;
  const name = SIGNALS[signal];
  return `Ended by signal ${signal}${name ? ` (${name})` : ""}`;
}

const list = (processes: ProcessName[]) =>
  processes.map(({ name, pid }) => `${name} (${pid})`).join(", ");

/** Empty when a stop left nothing behind. */
export function describeStop({ survivors, spared }: StopReport): string[] {
  return [
    survivors.length > 0 && `Could not be stopped: ${list(survivors)}.`,
    spared.length > 0 && `Left running, as others may share them: ${list(spared)}.`,
  ].filter((line) => line !== false);
}
