import "./sidebar.css";
import { FolderPlus, SquarePen } from "lucide-react";
import type { Project } from "../api/generated";
import { runCommand } from "../commands/run";
import { Shortcut } from "../commands/Shortcut";
import { IconButton } from "../design/Button";
import { useLayout } from "../layout/store";
import { taskStatus } from "../tasks/status";
import { type Facts, type Place, sessionsOf } from "../workspace/place";
import { moveFocusInTree } from "./focus";
import { ProjectRow, SessionRow, TaskRow } from "./ItemRows";
import { ResizableNav } from "./ResizableNav";

interface Props {
  facts: Facts;
  place: Place;
}

export function Sidebar({ facts, place }: Props) {
  const loose = sessionsOf(facts.sessions, null);
  return (
    <ResizableNav>
      <header className="sidebar-header">
        <button type="button" className="row grow" onClick={() => runCommand("task.new")}>
          <SquarePen />
          <span className="grow truncate">New task</span>
          <Shortcut command="task.new" />
        </button>
      </header>
      <div className="sidebar-heading">
        <h2>Projects</h2>
        <IconButton
          label="Add project"
          icon={FolderPlus}
          command="project.add"
          onClick={() => runCommand("project.add")}
        />
      </div>
      <div
        className="tree"
        role="tree"
        aria-label="Projects and tasks"
        tabIndex={-1}
        onKeyDown={moveFocusInTree}
      >
        {facts.projects.map((project) => (
          <ProjectGroup key={project.id} {...{ project, facts, place }} />
        ))}
        {loose.length > 0 && (
          <div role="group" aria-label="Sessions without a task">
            <div className="sidebar-heading" aria-hidden>
              <h2>Sessions without a task</h2>
            </div>
            {loose.map((session) => (
              <SessionRow key={session.id} session={session} selected={session === place.session} />
            ))}
          </div>
        )}
      </div>
    </ResizableNav>
  );
}

function ProjectGroup({ project, facts, place }: Props & { project: Project }) {
  const collapsed = useLayout((layout) => layout.collapsedProjects.includes(project.id));
  const tasks = facts.tasks.filter((task) => task.project === project.id);
  const open = tasks.filter(({ state }) => state !== "closed");
  const kept = tasks.filter(({ state }) => state === "closed");
  return (
    <div role="group" aria-label={project.name}>
      <ProjectRow
        project={project}
        collapsed={collapsed}
        openTasks={open.length}
        selected={project === place.project && (collapsed || !place.task)}
      />
      {!collapsed &&
        [...open, ...kept].map((task) => (
          <TaskRow
            key={task.id}
            task={task}
            selected={task === place.task}
            {...taskStatus(task, facts.sessions)}
          />
        ))}
    </div>
  );
}
