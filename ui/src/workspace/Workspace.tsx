import "./workspace.css";
import { type ReactNode, useEffect } from "react";
import { BudgetBanner } from "../budgets/BudgetBanner";
import { Grid } from "../grid/Grid";
import { needsUser } from "../inbox/waiting";
import { QueuedPage } from "../launches/QueuedPage";
import { MachineBanner } from "../machines/MachineBanner";
import { measureFloor } from "../panes/area";
import { ProjectPage } from "../projects/ProjectPage";
import { SessionArea } from "../sessions/SessionArea";
import { SidePanel } from "../side/SidePanel";
import { Sidebar } from "../sidebar/Sidebar";
import { StatusBar } from "../status-bar/StatusBar";
import { damageOf } from "../tasks/damage";
import { TaskBanners } from "../tasks/TaskBanners";
import { CreatingPage, DamagedPage, KeptPage } from "../tasks/TaskPages";
import { ViewArea } from "../views/ViewArea";
import { Welcome } from "../welcome/Welcome";
import { useWatchedWorktree } from "../worktree/watching";
import { forgetWhatHasGone, usePlace } from "./current";
import type { Facts, Place } from "./place";
import { useBadge, useWindowTitle } from "./title";

export function Workspace({ facts, banners }: { facts: Facts; banners: ReactNode }) {
  const place = usePlace(facts);
  const waiting = facts.sessions.filter(needsUser).length;
  useWindowTitle(place, waiting);
  useBadge(waiting);
  useWatchedWorktree(place.task?.state === "open" ? place.task.id : undefined);
  useEffect(forgetWhatHasGone, [facts]);
  const firstRun = facts.projects.length === 0 && facts.sessions.length === 0;
  return (
    <div className="workspace">
      {!firstRun && <Sidebar facts={facts} />}
      <main>
        {banners}
        <MachineBanner place={place} />
        <BudgetBanner place={place} />
        <TaskBanners place={place} />
        <div className="floor" ref={measureFloor}>
          <div className="stage">
            <Content facts={facts} place={place} />
          </div>
          <SidePanel task={place.task} />
        </div>
      </main>
      <StatusBar facts={facts} place={place} />
    </div>
  );
}

function Content({ facts, place }: { facts: Facts; place: Place }) {
  const { project, task, session, grid, view } = place;
  if (grid) return <Grid facts={facts} />;
  if (task?.state === "queued") return <QueuedPage key={task.id} task={task} />;
  if (task?.state === "creating") return <CreatingPage key={task.id} task={task} />;
  if (task?.state === "closed") return <KeptPage key={task.id} task={task} />;
  if (task && damageOf(task) && !session && !view) return <DamagedPage task={task} />;
  if (task && view) return <ViewArea {...{ place, task, view }} />;
  // Not keyed: keeping the tab strips and their menus makes a switch of task cheaper.
  if (task ?? session) return <SessionArea place={place} />;
  return project ? <ProjectPage key={project.id} project={project} facts={facts} /> : <Welcome />;
}
