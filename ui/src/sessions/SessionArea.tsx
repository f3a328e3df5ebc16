import "./sessions.css";
import { SquareTerminal, X } from "lucide-react";
import { memo } from "react";
import { useWatched } from "../activity/watching";
import type { Session, Task } from "../api/generated";
import { runCommand } from "../commands/run";
import { Shortcut } from "../commands/Shortcut";
import { LazyAgentView } from "../conversation/Lazy";
import { Button, IconButton } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { isAway } from "../machines/absence";
import { Panes } from "../panes/Panes";
import { TerminalPane } from "../terminal/TerminalPane";
import { Page } from "../workspace/Page";
import type { Place } from "../workspace/place";
import { startShell } from "./actions";
import { clearLaunchFailure, useLaunchFailure } from "./launchFailure";
import { OutcomeBar } from "./OutcomeBar";
import { TabBar } from "./TabBar";

/** A task's sessions in their panes; or one session that has no task. */
export function SessionArea({ place }: { place: Place }) {
  const { task, tabs, arrangement } = place;
  if (!arrangement) {
    return (
      <>
        <TabBar place={place} titled />
        <LaunchFailure owner={task?.id} />
        {task && <NoSessions task={task} />}
      </>
    );
  }
  const renderTab = (tab: string, focused: boolean) => {
    const session = tabs.get(tab);
    const closing = task?.state === "closing";
    return session && <SessionPane {...{ session, focused, closing }} />;
  };
  return (
    <Panes
      arrangement={arrangement}
      renderStrip={(pane, first) => <TabBar place={place} pane={pane} titled={first} />}
      renderTab={renderTab}
    />
  );
}

interface SessionPaneProps {
  session: Session;
  focused: boolean;
  /** Its task is closing. */
  closing: boolean;
}

const SessionPane = memo(function SessionPane({ session, focused, closing }: SessionPaneProps) {
  useWatched(session.id);
  return (
    <div
      className="session-pane"
      role="tabpanel"
      aria-label={session.name}
      data-session={session.id}
      data-task={session.task}
      data-status={session.status}
      data-away={isAway(session) || undefined}
    >
      {focused && <LaunchFailure owner={session.task ?? session.id} />}
      {session.view === "agent" ? (
        <LazyAgentView key={session.id} session={session} focused={focused} />
      ) : (
        <TerminalPane session={session} focused={focused} />
      )}
      {/* With the key of its sibling, React would leave that one in the next task's pane. */}
      {session.status !== "running" && !closing && !isAway(session) && (
        <OutcomeBar key={`${session.id} outcome`} session={session} />
      )}
    </div>
  );
});

export function LaunchFailure({ owner }: { owner: string | undefined }) {
  const failure = useLaunchFailure();
  if (!failure || failure.owner !== owner) return null;
  return (
    <ErrorNotice banner title={failure.title} error={failure.error}>
      <Button onClick={() => void failure.retry()}>Try again</Button>
      <IconButton label="Dismiss" icon={X} onClick={clearLaunchFailure} />
    </ErrorNotice>
  );
}

function NoSessions({ task }: { task: Task }) {
  if (task.state === "closing") return <Page title={`Closing “${task.name}”…`} />;
  return (
    <Page
      mark={<SquareTerminal />}
      title="No sessions"
      lead="The task and its files are still here. Open a shell, or start an agent with + above."
    >
      <div className="actions">
        <Button variant="primary" data-default onClick={() => void startShell(task)}>
          New shell
          <Shortcut command="session.new_shell" />
        </Button>
        <Button onClick={() => runCommand("task.close")}>
          Close task
          <Shortcut command="task.close" />
        </Button>
      </div>
    </Page>
  );
}
