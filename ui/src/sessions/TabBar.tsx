import { Tabs } from "@base-ui/react/tabs";
import { Ellipsis } from "lucide-react";
import { useState, type WheelEvent } from "react";
import { SessionNotes } from "../activity/SessionNotes";
import { MenuButton, WithContextMenu } from "../design/Menu";
import { isAway } from "../machines/absence";
import { useArea } from "../panes/area";
import { inGroups, moveMenu, paneMenu } from "../panes/menu";
import { type Pane, tabsOf } from "../panes/tree";
import { ZoomSign } from "../panes/ZoomSign";
import { ShowSideButton } from "../side/ShowSideButton";
import { taskMenu } from "../tasks/actions";
import { viewMenu } from "../views/menu";
import { type View, viewId } from "../views/views";
import { ViewTab } from "../views/ViewTab";
import type { Place } from "../workspace/place";
import { sessionMenu } from "./menu";
import { NewSessionMenu } from "./NewSessionMenu";
import { SessionTab } from "./SessionTab";

interface Props {
  place: Place;
  /** Absent while the task has no session, and while a view covers the panes. */
  pane?: Pane;
  /** Whether it starts with the task's name. That one also has the tabs of the views. */
  titled: boolean;
}

export function TabBar({ place, pane, titled }: Props) {
  const { task, tabs, arrangement, view } = place;
  const inFront = pane && tabs.get(pane.front);
  const moreActions = inGroups(
    inFront ? sessionMenu(inFront) : [],
    arrangement && !view ? paneMenu(arrangement) : [],
    task && view ? viewMenu(task.id, view) : [],
    task ? taskMenu(task) : [],
  );
  return (
    <Tabs.Root className="tab-bar" value={view ? viewId(view) : (pane?.front ?? null)}>
      {task && titled && (
        <h1 className="truncate" title={task.prompt ?? task.name}>
          {task.name}
        </h1>
      )}
      {(arrangement ?? place.views) && <TabList {...{ place, pane, titled }} />}
      {task?.state === "open" && !isAway(task) && <NewSessionMenu task={task} />}
      {inFront ? <SessionNotes session={inFront} /> : <span className="grow" />}
      {pane && arrangement?.zoomed && <ZoomSign tree={arrangement.tree} />}
      <MenuButton label="More actions" icon={Ellipsis} items={moreActions} />
      {task && titled && <ShowSideButton />}
    </Tabs.Root>
  );
}

function TabList({ place, pane, titled }: Props) {
  const { task, tabs, arrangement, view } = place;
  const area = useArea();
  const [clicked, setClicked] = useState("");
  const sessions = pane?.tabs ?? (arrangement ? tabsOf(arrangement.tree) : []);
  const views = (titled && place.views) || [];
  const menuTab = sessions.includes(clicked) ? clicked : pane?.front;
  const menu = () => {
    const menuView = views.find((each) => viewId(each) === clicked);
    if (task && menuView) return viewMenu(task.id, menuView);
    const subject = tabs.get(menuTab ?? "");
    if (!subject || !arrangement || !menuTab) return [];
    return inGroups(sessionMenu(subject), moveMenu(arrangement, area, menuTab));
  };
  const renderTab = (tab: string) => {
    const session = tabs.get(tab);
    const state = { inFront: tab === pane?.front, draggable: Boolean(pane) };
    return session && <SessionTab key={tab} onMenu={setClicked} {...{ tab, session, ...state }} />;
  };
  const renderView = (each: View) =>
    task && (
      <ViewTab
        key={viewId(each)}
        task={task.id}
        view={each}
        inFront={each === view}
        onMenu={setClicked}
      />
    );
  return (
    <WithContextMenu items={menu()}>
      <Tabs.List className="tabs" aria-label="Tabs" onWheel={scrollSideways}>
        {sessions.map(renderTab)}
        {views.map(renderView)}
      </Tabs.List>
    </WithContextMenu>
  );
}

function scrollSideways({ currentTarget, deltaY }: WheelEvent): void {
  currentTarget.scrollLeft += deltaY;
}
