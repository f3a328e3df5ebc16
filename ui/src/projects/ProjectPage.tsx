import "./projects.css";
import { Plus } from "lucide-react";
import type { Project, Session, Task } from "../api/generated";
import { Shortcut } from "../commands/Shortcut";
import { Button } from "../design/Button";
import { StatusMark, StatusWord } from "../design/Status";
import { openDialog } from "../dialogs/store";
import { fullPath } from "../machines/standing";
import { openNewTask } from "../new-task/drafts";
import { RecentlyClosed } from "../tasks/Restorable";
import { keptBecause, taskStatus } from "../tasks/status";
import { showTask } from "../workspace/navigation";
import { Page } from "../workspace/Page";
import type { Facts } from "../workspace/place";

export function ProjectPage({ project, facts }: { project: Project; facts: Facts }) {
  const tasks = facts.tasks.filter((task) => task.project === project.id);
  const open = tasks.filter(({ state }) => state !== "closed");
  const kept = tasks.filter(({ state }) => state === "closed");
  return (
    <Page
      title={project.name}
      lead={<code className="selectable">{fullPath(project.path, project.machine)}</code>}
    >
      <div className="actions">
        <Button variant="primary" data-default onClick={() => openNewTask(project)}>
          <Plus />
          New task
          <Shortcut command="task.new" />
        </Button>
        <span className="grow" />
        <Button variant="quiet" onClick={() => openDialog({ kind: "remove-project", project })}>
          Remove project
        </Button>
      </div>
      {open.length === 0 && (
        <p className="card no-tasks muted">
          No open tasks. Describe one, and an agent starts on it.
        </p>
      )}
      <TaskList title="Tasks" tasks={open} sessions={facts.sessions} />
      <TaskList title="Kept worktrees" tasks={kept} sessions={facts.sessions} />
      <RecentlyClosed project={project} />
    </Page>
  );
}

function TaskList({
  title,
  tasks,
  sessions,
}: {
  title: string;
  tasks: Task[];
  sessions: Session[];
}) {
  if (tasks.length === 0) return null;
  return (
    <section className="page-section" aria-label={title}>
      <h2>{title}</h2>
      <div className="card">
        {tasks.map((task) => (
          <TaskSummary key={task.id} task={task} sessions={sessions} />
        ))}
      </div>
    </section>
  );
}

function TaskSummary({ task, sessions }: { task: Task; sessions: Session[] }) {
  const status = taskStatus(task, sessions);
  const details = task.kept
    ? [task.worktree, keptBecause(task.kept)]
    : [task.prompt === task.name ? task.branch : (task.prompt ?? task.branch)];
  return (
    <button type="button" className="card-row task-summary" onClick={() => showTask(task)}>
      <StatusMark tone={status.tone} />
      <span className="grow">
        <strong className="truncate">{task.name}</strong>
        {details.map((detail) => (
          <span key={detail} className="hint truncate">
            {detail}
          </span>
        ))}
      </span>
      <StatusWord {...status} />
    </button>
  );
}
