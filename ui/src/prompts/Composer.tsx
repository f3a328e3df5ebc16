import "./prompts.css";
import { History } from "lucide-react";
import { useRef, useState } from "react";
import { call } from "../api/call";
import { asOneError, tryEach } from "../api/each";
import type { Session } from "../api/generated";
import { Button } from "../design/Button";
import { count } from "../design/wording";
import { Dialog } from "../dialogs/Dialog";
import { useSubmit } from "../dialogs/useSubmit";
import { allTabs } from "../grid/slots";
import { seatOf } from "../sessions/tabs";
import { showToast } from "../toasts/show";
import { currentPlace } from "../workspace/current";
import { type Facts, titleOf } from "../workspace/place";
import { keepPromptDraft, type PromptDraft } from "./drafts";
import { HistoryList } from "./HistoryList";
import { PromptField } from "./PromptField";
import { takesPrompts } from "./queue";
import { appended } from "./recall";
import { Targets } from "./Targets";

export function Composer({ initial, facts }: { initial: PromptDraft; facts: Facts }) {
  const [draft, setDraft] = useState(initial);
  const [browsing, setBrowsing] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  const { pending, error, submit } = useSubmit("The prompt was not queued, and is kept as a draft");
  const candidates = useCandidates(facts, initial);
  const targets = candidates.filter((session) => draft.targets.includes(seatOf(session)));
  const edit = (change: Partial<PromptDraft>) => {
    setDraft({ ...draft, ...change });
    keepPromptDraft({ ...draft, ...change });
  };
  const send = async () => {
    const text = draft.text.trim();
    const failures = await tryEach(targets, ({ id }) =>
      call("prompt.queue", { session: id, text }),
    );
    if (failures.length === 0) return finish(draft, targets);
    // Trying again must not send it twice to those that have it.
    edit({ targets: failures.map(({ target }) => seatOf(target)) });
    if (targets.length === 1) throw failures[0]?.error;
    const lead = `Queued for ${targets.length - failures.length} of ${targets.length} sessions.`;
    throw asOneError(lead, failures, (session) => titleOf(session, facts));
  };
  const addEarlier = (earlier: string) => {
    edit({ text: appended(draft.text, earlier) });
    setBrowsing(false);
    field.current?.focus();
  };
  return (
    <Dialog
      wide
      title="Write a prompt"
      error={error}
      aside={<kbd>Enter to queue · Shift+Enter for a new line · Esc keeps the draft</kbd>}
      submit={{
        label: targets.length > 1 ? `Queue for ${targets.length}` : "Queue prompt",
        run: () => submit(send),
        disabled: pending || targets.length === 0 || draft.text.trim() === "",
      }}
    >
      <div className="composer-field">
        <PromptField
          ref={field}
          label="Prompt"
          placeholder="It is sent when the agent is ready. Up brings back earlier prompts."
          data-default="append"
          readOnly={pending}
          value={draft.text}
          onChange={(text) => edit({ text })}
        />
      </div>
      <section className="page-section">
        <div className="actions">
          <h2 className="grow">{browsing ? "Earlier prompts" : "Send to"}</h2>
          <Button variant="quiet" aria-pressed={browsing} onClick={() => setBrowsing(!browsing)}>
            <History />
            History
          </Button>
        </div>
        {browsing ? (
          <HistoryList onPick={addEarlier} />
        ) : (
          <Targets
            {...{ candidates, facts }}
            chosen={draft.targets}
            onChange={(chosen) => edit({ targets: chosen })}
          />
        )}
      </section>
    </Dialog>
  );
}

/** The draft's own session first, then the sidebar's order. No row comes or moves while it is open. */
function useCandidates(facts: Facts, { owner }: PromptDraft): Session[] {
  const [seats] = useState(() =>
    [...allTabs(facts).values()]
      .filter(takesPrompts)
      .map(seatOf)
      .toSorted((a, b) => Number(b === owner) - Number(a === owner)),
  );
  return [...new Set(seats)].flatMap(
    (seat) => facts.sessions.findLast((session) => seatOf(session) === seat) ?? [],
  );
}

function finish(draft: PromptDraft, targets: Session[]): void {
  keepPromptDraft({ ...draft, text: "" });
  const inFront = currentPlace()?.session?.id;
  if (targets.every(({ id }) => id === inFront)) return;
  showToast({ title: `Queued for ${count(targets.length, "session")}` });
}
