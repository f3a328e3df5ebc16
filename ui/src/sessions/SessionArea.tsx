import "./sessions.css";
import { Tabs } from "@base-ui/react/tabs";
import { Ellipsis, SquareTerminal, X } from "lucide-react";
import { SHELL } from "../agents/availability";
import type { Session, Task } from "../api/generated";
import { runCommand } from "../commands/run";
import { Shortcut } from "../commands/Shortcut";
import { Button, IconButton } from "../design/Button";
import { MenuButton, type MenuItem } from "../design/Menu";
import { ErrorNotice } from "../design/Notice";
import { taskMenu } from "../tasks/actions";
import { TerminalPane } from "../terminal/TerminalPane";
import { Page } from "../workspace/Page";
import type { Place } from "../workspace/place";
import { sessionMenu, startSession } from "./actions";
import { clearLaunchFailure, useLaunchFailure } from "./launchFailure";
import { NewSessionMenu } from "./NewSessionMenu";
import { OutcomeBar } from "./OutcomeBar";
import { SessionTab } from "./SessionTab";

/** A task's tabs and the session in front; or one session that has no task. */
export function SessionArea({ place: { task, tabs, session } }: { place: Place }) {
  return (
    <Tabs.Root className="session-area" value={session?.id ?? null}>
      <header className="tab-bar">
        {task && (
          <h1 className="truncate" title={task.prompt ?? task.name}>
            {task.name}
          </h1>
        )}
        <Tabs.List className="tabs" aria-label="Sessions">
          {tabs.map((tab) => (
            <SessionTab key={tab.id} session={tab} active={tab === session} />
          ))}
        </Tabs.List>
        {task?.state === "open" && <NewSessionMenu task={task} />}
        <span className="grow" />
        <MenuButton label="More actions" icon={Ellipsis} items={moreActions(task, session)} />
      </header>
      <LaunchFailure owner={(task ?? session)?.id} />
      {session && (
        <Tabs.Panel
          key={session.id}
          value={session.id}
          className="session-pane"
          tabIndex={-1}
          data-session={session.id}
          data-task={session.task}
          data-status={session.status}
        >
          <TerminalPane session={session} focused />
          {session.status !== "running" && task?.state !== "closing" && (
            <OutcomeBar session={session} />
          )}
        </Tabs.Panel>
      )}
      {!session && task && <NoSessions task={task} />}
    </Tabs.Root>
  );
}

function moreActions(task: Task | undefined, session: Session | undefined): MenuItem[] {
  const forSession = session ? sessionMenu(session) : [];
  const [first, ...rest] = task ? taskMenu(task) : [];
  if (!first) return forSession;
  return [...forSession, { ...first, startsGroup: forSession.length > 0 }, ...rest];
}

function LaunchFailure({ owner }: { owner: string | undefined }) {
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
        <Button variant="primary" data-default onClick={() => void startSession(task, SHELL)}>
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
