import "./status-bar.css";
import { Bot, EyeOff, Folder, GitBranch, Search, Settings, TriangleAlert } from "lucide-react";
import { memo } from "react";
import { runCommand } from "../commands/run";
import { Button, IconButton } from "../design/Button";
import { count } from "../design/wording";
import { openDialog } from "../dialogs/store";
import { HealthStatus } from "../health/HealthStatus";
import { isAway } from "../machines/absence";
import { MachineStatus } from "../machines/MachineStatus";
import { fullPath } from "../machines/standing";
import { Ports } from "../scripts/Ports";
import { showNotes } from "../tasks/actions";
import { ThemeMenu } from "../theme/ThemeMenu";
import { UpdateStatus } from "../updates/UpdateStatus";
import { CostStatus } from "../usage/CostStatus";
import type { Facts, Place } from "../workspace/place";
import { Counts } from "./Counts";

export function StatusBar({ facts, place }: { facts: Facts; place: Place }) {
  const { project, task, session } = place;
  const machine = (session ?? project)?.machine;
  const path = session?.cwd ?? task?.worktree;
  const folder = path && fullPath(path, machine);
  return (
    <footer className="status-bar">
      <Counts sessions={facts.sessions} />
      {task?.branch && (
        <span className="status-item" title={task.base ? `From ${task.base}` : undefined}>
          <GitBranch />
          <span className="truncate selectable">{task.branch}</span>
        </span>
      )}
      {task?.state === "open" && !isAway(task) && <Ports task={task} />}
      {task && task.notes.length > 0 && (
        <Button variant="quiet" onClick={() => showNotes(task)}>
          <TriangleAlert />
          {count(task.notes.length, "note")}
        </Button>
      )}
      {folder && (
        <span className="status-item status-folder" title={folder}>
          <Folder />
          <span className="truncate selectable">{folder}</span>
        </span>
      )}
      <div className="status-buttons">
        <MachineStatus />
        <CostStatus />
        <Button
          variant="quiet"
          onClick={() => openDialog({ kind: "environment", session, machine })}
        >
          <EyeOff />
          {session ? `${session.withheld.length} withheld` : "Environment"}
        </Button>
        <AppButtons />
      </div>
    </footer>
  );
}

/** The same in every task, so a switch does not draw them again. */
const AppButtons = memo(function AppButtons() {
  return (
    <>
      <Button variant="quiet" onClick={() => runCommand("app.agents")}>
        <Bot />
        Agents
      </Button>
      <UpdateStatus />
      <HealthStatus />
      <IconButton
        label="Command palette"
        icon={Search}
        command="app.palette"
        onClick={() => runCommand("app.palette")}
      />
      <ThemeMenu />
      <IconButton
        label="Settings"
        icon={Settings}
        command="app.settings"
        onClick={() => runCommand("app.settings")}
      />
    </>
  );
});
