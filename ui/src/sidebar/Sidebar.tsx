import "./sidebar.css";
import { FolderPlus, LayoutGrid, SquarePen } from "lucide-react";
import { memo } from "react";
import type { Project } from "../api/generated";
import { runCommand } from "../commands/run";
import { Shortcut } from "../commands/Shortcut";
import { IconButton } from "../design/Button";
import { Inbox } from "../inbox/Inbox";
import { useLaunches } from "../launches/queue";
import { useLayout } from "../layout/store";
import { MachineRows } from "../machines/MachineRows";
import { onMachine } from "../machines/standing";
import { inTreeOrder, withoutCollapsed } from "../tasks/family";
import { taskStatus } from "../tasks/status";
import { toggleGrid } from "../workspace/navigation";
import { type Facts, sessionsOf } from "../workspace/place";
import { useCollapsedTasks } from "./collapsed";
import { moveFocusInTree } from "./focus";
import { ProjectRow, SessionRow, TaskRow } from "./ItemRows";
import { ResizableNav } from "./ResizableNav";

export const Sidebar = memo(function Sidebar({ facts }: { facts: Facts }) {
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
      <GridEntry />
      <Inbox facts={facts} />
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
          <ProjectGroup key={project.id} {...{ project, facts }} />
        ))}
        {loose.length > 0 && (
          <div role="group" aria-label="Sessions without a task">
            <div className="sidebar-heading" aria-hidden>
              <h2>Sessions without a task</h2>
            </div>
            {loose.map((session) => (
              <SessionRow key={session.id} session={session} />
            ))}
          </div>
        )}
      </div>
      <MachineRows />
    </ResizableNav>
  );
});

function GridEntry() {
  const open = useLayout((layout) => layout.gridOpen);
  return (
    <button type="button" className="row grid-entry" aria-pressed={open} onClick={toggleGrid}>
      <LayoutGrid />
      <span className="grow truncate">All agents</span>
      <Shortcut command="grid.toggle" />
    </button>
  );
}

function ProjectGroup({ project, facts }: { project: Project; facts: Facts }) {
  const collapsed = useLayout((layout) => layout.collapsedProjects.includes(project.id));
  const launches = useLaunches();
  const tasks = facts.tasks.filter((task) => task.project === project.id);
  const open = tasks.filter(({ state }) => state !== "closed");
  const kept = tasks.filter(({ state }) => state === "closed");
  const tree = [...inTreeOrder(open), ...inTreeOrder(kept)];
  const folded = useCollapsedTasks();
  // Otherwise a switch of task would redraw every project.
  const selected = useLayout(({ selection }) => (folded.length > 0 ? selection?.id : undefined));
  return (
    <div role="group" aria-label={onMachine(project.name, project.machine)}>
      <ProjectRow
        project={project}
        collapsed={collapsed}
        openTasks={open.length}
        first={project === facts.projects[0]}
      />
      {!collapsed &&
        withoutCollapsed(tree, folded, selected).map((relative) => (
          <TaskRow
            key={relative.task.id}
            {...relative}
            {...taskStatus(relative.task, facts.sessions, launches)}
          />
        ))}
    </div>
  );
}
