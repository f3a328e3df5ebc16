import { ChevronDown, ChevronRight, Plus } from "lucide-react";
import { memo, type MouseEvent, type ReactNode } from "react";
import type { Project, Session } from "../api/generated";
import { IconButton } from "../design/Button";
import { spoken, type Status, StatusMark, StatusWord } from "../design/Status";
import { openDialog } from "../dialogs/store";
import { cancelQueuedTask } from "../launches/actions";
import type { Selection } from "../layout/layout";
import { setProjectCollapsed, useLayout } from "../layout/store";
import { awayOf, isAway } from "../machines/absence";
import { MachineTag } from "../machines/MachineTag";
import { onMachine } from "../machines/standing";
import { openNewTask } from "../new-task/drafts";
import { projectMenu } from "../projects/actions";
import { askToClose } from "../sessions/actions";
import { sessionMenu } from "../sessions/menu";
import { useSessionStatus } from "../sessions/transitions";
import { askToCloseTask, taskMenu } from "../tasks/actions";
import type { Relative } from "../tasks/family";
import { canClose, keptBecause } from "../tasks/status";
import { showProject, showSession, showTask } from "../workspace/navigation";
import { setTaskCollapsed, useCollapsedTasks } from "./collapsed";
import { FamilyCost } from "./FamilyCost";
import { Row } from "./Row";
import { spokenMarks, TaskMarks } from "./TaskMarks";

const INDENT = 14;
/** Further generations would leave a name no room. */
const DEEPEST_INDENT = 4;

/** For a button inside a row, whose click must not open the row too. */
const only = (run: () => void) => (event: MouseEvent) => {
  event.stopPropagation();
  run();
};

/** Each row watches for itself, so that a switch redraws two rows and not the sidebar. */
function useSelected(matches: (selection: Selection | null) => boolean): boolean {
  return useLayout(({ selection, gridOpen }) => !gridOpen && matches(selection));
}

function Chevron(props: { name: string; collapsed: boolean; onClick: () => void }) {
  const { name, collapsed, onClick } = props;
  return (
    <button
      type="button"
      className="row-chevron"
      tabIndex={-1}
      aria-label={`${collapsed ? "Expand" : "Collapse"} ${name}`}
      onClick={only(onClick)}
      onDoubleClick={(event) => event.stopPropagation()}
    >
      {collapsed ? <ChevronRight /> : <ChevronDown />}
    </button>
  );
}

interface ProjectRowProps {
  project: Project;
  /** It is shown while nothing is selected. */
  first: boolean;
  collapsed: boolean;
  openTasks: number;
}

export const ProjectRow = memo(function ProjectRow(props: ProjectRowProps) {
  const { project, first, collapsed, openTasks } = props;
  const selected = useSelected((selection) =>
    selection?.kind === "task"
      ? collapsed && selection.project === project.id
      : (selection?.id ?? (first && project.id)) === project.id,
  );
  const collapse = (hide: boolean) => () => setProjectCollapsed(project.id, hide);
  return (
    <Row
      level={1}
      selected={selected}
      aria-label={[onMachine(project.name, project.machine), awayOf(project)?.word]
        .filter(Boolean)
        .join(", ")}
      aria-expanded={!collapsed}
      data-project={project.id}
      menu={projectMenu(project)}
      onOpen={() => showProject(project)}
      keys={{
        ArrowLeft: collapse(true),
        ArrowRight: collapse(false),
        Delete: () => openDialog({ kind: "remove-project", project }),
      }}
    >
      <Chevron name={project.name} collapsed={collapsed} onClick={collapse(!collapsed)} />
      <span className="grow truncate" title={project.path}>
        {project.name}
      </span>
      <MachineTag machine={project.machine} />
      {collapsed && openTasks > 0 && <StatusWord tone="quiet" word={String(openTasks)} />}
      <IconButton
        label={onMachine(`New task in ${project.name}`, project.machine)}
        icon={Plus}
        tabIndex={-1}
        onClick={only(() => openNewTask(project))}
      />
    </Row>
  );
});

export const TaskRow = memo(function TaskRow(props: Relative & Status) {
  const { task, depth, hasChildren, ...status } = props;
  const selected = useSelected((selection) => selection?.id === task.id);
  const rename = () => {
    if (task.state === "open") openDialog({ kind: "rename-task", task });
  };
  const close = () => {
    if (task.state === "queued") void cancelQueuedTask(task);
    else if (canClose(task) || task.kept) askToCloseTask(task);
  };
  const collapsed = useCollapsedTasks((ids) => ids.includes(task.id));
  const toggle = () => setTaskCollapsed(task.id, !collapsed);
  const arrow = hasChildren && { [collapsed ? "ArrowRight" : "ArrowLeft"]: toggle };
  return (
    <Row
      aria-expanded={hasChildren ? !collapsed : undefined}
      level={2 + depth}
      selected={selected}
      aria-label={[task.name, spoken(status), ...spokenMarks(task)].join(", ")}
      title={task.kept ? `${task.worktree}\n${keptBecause(task.kept)}` : task.name}
      data-task={task.id}
      data-state={task.state}
      data-away={isAway(task) || undefined}
      menu={taskMenu(task)}
      onOpen={() => showTask(task)}
      onDoubleClick={rename}
      keys={{ F2: rename, Delete: close, ...arrow }}
    >
      {hasChildren && <Chevron name={task.name} collapsed={collapsed} onClick={toggle} />}
      {depth > 0 && (
        <span className="row-branch" style={{ width: Math.min(depth, DEEPEST_INDENT) * INDENT }} />
      )}
      <Labelled name={task.name} status={status}>
        {!isAway(task) && <TaskMarks task={task} />}
        {hasChildren && <FamilyCost task={task.id} />}
      </Labelled>
    </Row>
  );
});

export const SessionRow = memo(function SessionRow({ session }: { session: Session }) {
  const selected = useSelected((selection) => selection?.id === session.id);
  const status = useSessionStatus(session);
  const rename = () => openDialog({ kind: "rename-session", session });
  return (
    <Row
      level={1}
      selected={selected}
      aria-label={`${onMachine(session.name, session.machine)}, ${spoken(status)}`}
      data-session={session.id}
      data-away={isAway(session) || undefined}
      menu={sessionMenu(session)}
      onOpen={() => showSession(session)}
      onDoubleClick={rename}
      keys={{ F2: rename, Delete: () => askToClose(session) }}
    >
      <Labelled name={session.name} status={status}>
        <MachineTag machine={session.machine} />
      </Labelled>
    </Row>
  );
});

function Labelled({
  name,
  status,
  children,
}: {
  name: string;
  status: Status;
  children?: ReactNode;
}) {
  return (
    <>
      <StatusMark tone={status.tone} />
      <span className="grow truncate">{name}</span>
      {children}
      <StatusWord {...status} />
    </>
  );
}
