import "./activity.css";
import { useQuery } from "@tanstack/react-query";
import { Cog, Hourglass, Info, ListPlus, TriangleAlert } from "lucide-react";
import { memo } from "react";
import type { Session } from "../api/generated";
import { explanationQuery } from "../api/queries";
import { openDialog } from "../dialogs/store";
import { openComposer } from "../prompts/drafts";
import { takesPrompts } from "../prompts/queue";
import { QueueStrip } from "../prompts/QueueStrip";
import { Note } from "./Note";
import { describeLimit, isInTurn } from "./states";

/** Each look reads the process table, and a switch back to a task need not. */
const BACKGROUND_FRESH_MS = 30_000;

/** About the session in front. It takes the tab strip's spare room, and none of the terminal's. */
export const SessionNotes = memo(function SessionNotes({ session }: { session: Session }) {
  const { activity, status } = session;
  const explain = () => openDialog({ kind: "why", session });
  const limit = describeLimit(activity);
  const afterTurn = status === "running" && activity.last_turn !== null && !isInTurn(activity);
  const prompted = takesPrompts(session);
  return (
    <div className="session-notes">
      {(prompted || activity.queued > 0) && <QueueStrip session={session} />}
      {limit && <Note icon={Hourglass} label={limit} warns onClick={explain} />}
      {afterTurn && <Background session={session} onClick={explain} />}
      {activity.degraded.length > 0 && (
        <Note icon={TriangleAlert} label="Degraded" warns onClick={explain} />
      )}
      {prompted && (
        <button
          type="button"
          className="icon-button"
          aria-label="Write a prompt"
          title="Write a prompt"
          onClick={() => openComposer(session)}
        >
          <ListPlus />
        </button>
      )}
      <button
        type="button"
        className="icon-button"
        aria-label="Explain the status"
        title={activity.reason || "Explain the status"}
        onClick={explain}
      >
        <Info />
      </button>
    </div>
  );
});

function Background({ session, onClick }: { session: Session; onClick: () => void }) {
  const { data } = useQuery({ ...explanationQuery(session), staleTime: BACKGROUND_FRESH_MS });
  if (!data || data.background.length === 0) return null;
  return <Note icon={Cog} label={`${data.background.length} in background`} onClick={onClick} />;
}
