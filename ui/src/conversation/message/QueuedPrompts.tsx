import { useQuery } from "@tanstack/react-query";
import type { Session } from "../../api/generated";
import { promptsQuery } from "../../api/queries";
import { PromptRow } from "../../prompts/PromptRow";

/** The next few. The tab strip's note opens them all. */
const MOST_SHOWN = 20;

/** A prompt that the agent takes at once never shows here. */
export function QueuedPrompts({ session: { id, activity } }: { session: Session }) {
  const { data = [] } = useQuery(promptsQuery(id));
  const queued = activity.queue_waits_because ? data.filter(({ state }) => state === "queued") : [];
  const waiting = [...data.filter(({ state }) => state === "in_doubt"), ...queued];
  if (waiting.length === 0) return null;
  return (
    <ul className="prompts queued-prompts" aria-label="Queued prompts">
      {waiting.slice(0, MOST_SHOWN).map((prompt) => (
        <PromptRow
          key={prompt.id}
          prompt={prompt}
          place={queued.indexOf(prompt)}
          queued={queued.length}
        />
      ))}
    </ul>
  );
}
