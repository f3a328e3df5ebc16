// The values that may differ from a recording. Their fields must still be there, with their types.
// A place is the method or command, then each key after a dot, and `[]` for a list's items.

/**
 * - `stored`: what a release has stored, with its ids and times.
 * - `settled`: an answer once nothing is under way. Ids and times are this run's own.
 * - `passing`: the answer to a change, whose effects may or may not show in it yet.
 */
export type Strictness = "stored" | "settled" | "passing";

function endingIn(names: string): RegExp {
  const patterns = names.trim().replaceAll(".", "\\.").replaceAll("[]", "\\[\\]").split(/\s+/);
  return new RegExp(`(^|[. ])(${patterns.join("|")})$`);
}

const WORDING = endingIn(`
  Err.message error.message obstacle.message remedy reason detail because queue_waits_because
  caveat notes degraded what rule install jobs[].title gauges[].title upkeep.list[].title
  incidents[].text incident.list[].text description instructions`);

const OF_THE_BUILD = endingIn(
  `release build next_build built_at defaults usage.get.Ok.prices usage.json.prices agentInfo.version provider.presets.Ok presets`,
);

const OF_THE_MACHINE = endingIn(`
  listen.messages[].Ok.started_at
  pid host_pid core_pid supervisor_pid pids writes watches debounced revision machine memory
  processes cpu_percent verdict value bound trend took_ms due_at measured_at disk reclaimable
  health.disk.Ok run.Ok[].removed run.Ok[].count run.Ok[].bytes last.removed last.count last.bytes
  background explain.Ok.changes why.json.changes`);

/** In a request to a host, which takes any value for them. */
const OF_THE_CLIENT = endingIn(`
  message.spare message.pause_ms message.wait_ms message.path message.identity input_marks`);

const OF_THE_RUN = endingIn(`ports needs_user_since`);

const UNDER_WAY = endingIn(`
  activity changes clashes setup landing status state outcome accepted_at ended_at end`);

/** A later release may add to these, and may order them otherwise. */
const OPEN_LISTS = endingIn(`
  agents passed withheld jobs checks gauges upkeep.list.Ok upkeep.run.Ok gc.json events
  flags result.tools`);

const YEAR_2001_MS = 1e12;

export function mayDiffer(place: string, recorded: unknown, strictness: Strictness): boolean {
  if ([WORDING, OF_THE_BUILD, OF_THE_MACHINE, OF_THE_CLIENT].some((rule) => rule.test(place)))
    return true;
  if (strictness === "stored") return false;
  const isTime = typeof recorded === "number" && recorded > YEAR_2001_MS;
  return isTime || OF_THE_RUN.test(place) || (strictness === "passing" && UNDER_WAY.test(place));
}

export function isOpenList(place: string): boolean {
  return OPEN_LISTS.test(place);
}
