import "./prompts.css";
import { useQuery } from "@tanstack/react-query";
import { ListPlus } from "lucide-react";
import type { Session } from "../api/generated";
import { promptsQuery } from "../api/queries";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { Prose } from "../design/Prose";
import { Popover } from "../dialogs/Popover";
import { openComposer } from "./drafts";
import { PromptRow } from "./PromptRow";
import { isOver, takesPrompts } from "./queue";

export function QueuePopover({ session }: { session: Session }) {
  const { data, error } = useQuery(promptsQuery(session.id));
  const prompts = data ?? [];
  const queued = prompts.filter(({ state }) => state === "queued");
  const open = prompts.filter((prompt) => !isOver(prompt));
  const earlier = prompts.filter(isOver).toReversed();
  const why = session.activity.queue_waits_because;
  return (
    <Popover label={`Prompt queue of ${session.name}`} session={session.id}>
      <header>
        <h2>Prompt queue</h2>
        <span className="grow truncate muted">{session.name}</span>
        {takesPrompts(session) && (
          <Button variant="quiet" onClick={() => openComposer(session)}>
            <ListPlus />
            Write a prompt
          </Button>
        )}
      </header>
      <div className="popover-body" tabIndex={-1} data-default>
        {error && <ErrorNotice error={error} />}
        {data && open.length === 0 && <p className="muted">No prompt is waiting.</p>}
        {why && queued.length > 0 && (
          <output className="hint">
            <Prose text={why} />
          </output>
        )}
        {/* One list, so that a prompt keeps its half-made edit whatever becomes of it. */}
        {prompts.length > 0 && (
          <ul className="prompts" aria-label="Prompts">
            {[...open, ...earlier].map((prompt) => (
              <PromptRow
                key={prompt.id}
                prompt={prompt}
                place={queued.indexOf(prompt)}
                queued={queued.length}
                heading={prompt === earlier[0] ? "Earlier" : undefined}
              />
            ))}
          </ul>
        )}
      </div>
    </Popover>
  );
}
