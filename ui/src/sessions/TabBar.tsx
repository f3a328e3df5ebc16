import { Tabs } from "@base-ui/react/tabs";
import { Ellipsis } from "lucide-react";
import { MenuButton } from "../design/Menu";
import { useArea } from "../panes/area";
import { inGroups, moveMenu, paneMenu } from "../panes/menu";
import type { Pane } from "../panes/tree";
import { ZoomSign } from "../panes/ZoomSign";
import { taskMenu } from "../tasks/actions";
import type { Place } from "../workspace/place";
import { sessionMenu } from "./actions";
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
  const area = useArea();
  const inFront = pane && tabs.get(pane.front);
  const moreActions = inGroups(
    inFront ? sessionMenu(inFront) : [],
    arrangement ? paneMenu(arrangement) : [],
    task ? taskMenu(task) : [],
  );
  const renderTab = (tab: string) => {
    const session = tabs.get(tab);
    if (!session || !arrangement) return null;
    const menu = inGroups(sessionMenu(session), moveMenu(arrangement, area, tab));
    return <SessionTab key={tab} active={tab === pane?.front} {...{ tab, session, menu }} />;
  };
  return (
    <Tabs.Root className="tab-bar" value={pane?.front ?? null}>
      {task && titled && (
        <h1 className="truncate" title={task.prompt ?? task.name}>
          {task.name}
        </h1>
      )}
      <Tabs.List className="tabs" aria-label="Sessions">
        {pane?.tabs.map(renderTab)}
      </Tabs.List>
      {task?.state === "open" && <NewSessionMenu task={task} />}
      <span className="grow" />
      {arrangement?.zoomed && <ZoomSign tree={arrangement.tree} />}
      <MenuButton label="More actions" icon={Ellipsis} items={moreActions} />
    </Tabs.Root>
  );
}
