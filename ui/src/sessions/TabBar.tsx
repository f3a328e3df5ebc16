import { Tabs } from "@base-ui/react/tabs";
import { Ellipsis } from "lucide-react";
import { useState, type WheelEvent } from "react";
import { SessionNotes } from "../activity/SessionNotes";
import type { Session } from "../api/generated";
import { MenuButton, WithContextMenu } from "../design/Menu";
import { useArea } from "../panes/area";
import type { Arrangement } from "../panes/arrangement";
import { inGroups, moveMenu, paneMenu } from "../panes/menu";
import type { Pane } from "../panes/tree";
import { ZoomSign } from "../panes/ZoomSign";
import { taskMenu } from "../tasks/actions";
import type { Place } from "../workspace/place";
import { sessionMenu } from "./menu";
import { NewSessionMenu } from "./NewSessionMenu";
import { SessionTab } from "./SessionTab";

interface Props {
  place: Place;
  /** Absent while the task has no session. */
  pane?: Pane;
  /** Whether it starts with the task's name. */
  titled: boolean;
}

export function TabBar({ place: { task, tabs, arrangement }, pane, titled }: Props) {
  const inFront = pane && tabs.get(pane.front);
  const moreActions = inGroups(
    inFront ? sessionMenu(inFront) : [],
    arrangement ? paneMenu(arrangement) : [],
    task ? taskMenu(task) : [],
  );
  return (
    <Tabs.Root className="tab-bar" value={pane?.front ?? null}>
      {task && titled && (
        <h1 className="truncate" title={task.prompt ?? task.name}>
          {task.name}
        </h1>
      )}
      {pane && arrangement && <TabList {...{ pane, tabs, arrangement }} />}
      {task?.state === "open" && <NewSessionMenu task={task} />}
      {inFront ? <SessionNotes session={inFront} /> : <span className="grow" />}
      {arrangement?.zoomed && <ZoomSign tree={arrangement.tree} />}
      <MenuButton label="More actions" icon={Ellipsis} items={moreActions} />
    </Tabs.Root>
  );
}

interface TabListProps {
  pane: Pane;
  tabs: Map<string, Session>;
  arrangement: Arrangement;
}

function TabList({ pane, tabs, arrangement }: TabListProps) {
  const area = useArea();
  const [clicked, setClicked] = useState("");
  const menuTab = pane.tabs.includes(clicked) ? clicked : pane.front;
  const subject = tabs.get(menuTab);
  const menu = subject ? inGroups(sessionMenu(subject), moveMenu(arrangement, area, menuTab)) : [];
  const renderTab = (tab: string) => {
    const session = tabs.get(tab);
    const inFront = tab === pane.front;
    return session && <SessionTab key={tab} onMenu={setClicked} {...{ tab, session, inFront }} />;
  };
  return (
    <WithContextMenu items={menu}>
      <Tabs.List className="tabs" aria-label="Sessions" onWheel={scrollSideways}>
        {pane.tabs.map(renderTab)}
      </Tabs.List>
    </WithContextMenu>
  );
}

function scrollSideways({ currentTarget, deltaY }: WheelEvent): void {
  currentTarget.scrollLeft += deltaY;
}
