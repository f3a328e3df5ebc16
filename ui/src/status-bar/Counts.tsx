import { memo } from "react";
import type { Session } from "../api/generated";
import { StatusMark } from "../design/Status";
import { count } from "../design/wording";
import { goToNextWaiting } from "../inbox/actions";
import { needsUser } from "../inbox/waiting";
import { useIsAway } from "../link/absence";
import { useLink } from "../link/store";
import { isAway } from "../machines/absence";
import { Resuming } from "./Resuming";

/** Without the core, none of these is known. */
export const Counts = memo(function Counts({ sessions }: { sessions: Session[] }) {
  const link = useLink(({ state }) => state);
  const isCoreAway = useIsAway();
  const offline = link === "connecting" ? "Reconnecting…" : "Disconnected";
  return (
    <>
      <output className="status-item status-activity" data-link={link}>
        {!isCoreAway ? (
          <Busy sessions={sessions} />
        ) : (
          <>
            <StatusMark tone="interrupted" />
            {offline}
          </>
        )}
      </output>
      {!isCoreAway && <Resuming sessions={sessions} />}
    </>
  );
});

function Busy({ sessions }: { sessions: Session[] }) {
  const running = sessions.filter((session) => session.status === "running" && !isAway(session));
  const working = running.filter(({ activity }) => activity.state === "working").length;
  const waiting = sessions.filter(needsUser).length;
  const atRest = running.length > 0 ? "running" : "quiet";
  return (
    <>
      <StatusMark tone={working > 0 ? "working" : atRest} />
      <span>
        {working > 0 ? `${working} working` : `${count(running.length, "session")} running`}
        {waiting > 0 && " · "}
        {waiting > 0 && (
          <button type="button" onClick={goToNextWaiting}>
            {waiting} {waiting === 1 ? "needs" : "need"} you
          </button>
        )}
      </span>
    </>
  );
}
