import { memo, type RefCallback, useCallback, useState } from "react";
import type { Project, Session, Task } from "../api/generated";
import { spoken, StatusMark, StatusWord } from "../design/Status";
import { needsUser } from "../inbox/waiting";
import { isAway } from "../machines/absence";
import { useSessionStatus } from "../sessions/transitions";
import { TerminalPreview } from "../terminal/TerminalPreview";
import { showSession } from "../workspace/navigation";
import { ConversationPreview } from "./ConversationPreview";

interface Props {
  id: string;
  session: Session;
  task: Task | undefined;
  project: Project | undefined;
  selected: boolean;
}

export const Tile = memo(function Tile({ id, session, task, project, selected }: Props) {
  const status = useSessionStatus(session);
  const [inView, watch] = useInView();
  const title = (task ?? session).name;
  const details = [session.machine, project?.name, task && session.name]
    .filter(Boolean)
    .join(" · ");
  return (
    <div
      id={id}
      className="tile"
      role="option"
      aria-label={[title, details, spoken(status)].filter(Boolean).join(", ")}
      aria-selected={selected}
      data-session={session.id}
      data-away={isAway(session) || undefined}
      data-needs-user={needsUser(session) || undefined}
      onClick={() => showSession(session)}
    >
      <div className="tile-caption">
        <StatusMark tone={status.tone} />
        <strong className="truncate">{title}</strong>
        <span className="grow truncate muted">{details}</span>
        <StatusWord {...status} />
      </div>
      <div className="tile-screen" ref={watch}>
        {inView && <Preview key={session.id} session={session} />}
      </div>
    </div>
  );
});

function Preview({ session }: { session: Session }) {
  if (session.view === "agent") return <ConversationPreview session={session.id} />;
  return <TerminalPreview session={session} />;
}

/** Whether an element can be seen, and the ref that watches it. */
function useInView(): [boolean, RefCallback<HTMLElement>] {
  const [inView, setInView] = useState(false);
  const watch = useCallback((element: HTMLElement | null) => {
    if (!element) return undefined;
    const observer = new IntersectionObserver((entries) =>
      setInView(entries.at(-1)?.isIntersecting ?? false),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [inView, watch];
}
