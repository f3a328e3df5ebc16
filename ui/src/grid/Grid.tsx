import "./grid.css";
import { LayoutGrid, SquareTerminal, X } from "lucide-react";
import { type KeyboardEvent, useMemo, useState } from "react";
import { isAgent } from "../agents/availability";
import type { Session } from "../api/generated";
import { runCommand } from "../commands/run";
import { Shortcut } from "../commands/Shortcut";
import { Button, IconButton } from "../design/Button";
import { useLayout } from "../layout/store";
import { isAway } from "../machines/absence";
import { consumeKey } from "../workspace/keys";
import { toggleGrid } from "../workspace/navigation";
import { Page } from "../workspace/Page";
import type { Facts } from "../workspace/place";
import { toggleShells } from "./commands";
import { allTabs, nextSlots } from "./slots";
import { Tiles } from "./Tiles";

/** Every running agent's screen at once. It only watches: no session is resized or typed into. */
export function Grid({ facts }: { facts: Facts }) {
  const shells = useLayout((layout) => layout.gridShowsShells);
  const tabs = useMemo(() => allTabs(facts), [facts]);
  const live = [...tabs].filter(([, { status }]) => status === "running");
  const running = live.filter(([, session]) => shells || isAgent(session)).map(([tab]) => tab);
  const away = running.filter((tab) => isAway(tabs.get(tab))).length;
  return (
    <section className="grid" aria-label="All agents" onKeyDown={leaveOnEscape}>
      <header className="tab-bar">
        <h1>All agents</h1>
        <span className="grow hint">
          {running.length - away || "None"} running{away > 0 && `, ${away} out of reach`}
        </span>
        <Button variant="quiet" aria-pressed={shells} onClick={toggleShells}>
          <SquareTerminal />
          Shells
        </Button>
        <IconButton label="Back" icon={X} command="grid.toggle" onClick={toggleGrid} />
      </header>
      <Screens
        key={String(shells)}
        hidesShells={live.length > running.length}
        {...{ facts, tabs, running }}
      />
    </section>
  );
}

function leaveOnEscape({ key, nativeEvent }: KeyboardEvent): void {
  if (key !== "Escape") return;
  consumeKey(nativeEvent);
  toggleGrid();
}

interface ScreensProps {
  facts: Facts;
  tabs: Map<string, Session>;
  running: string[];
  hidesShells: boolean;
}

function Screens({ facts, tabs, running, hidesShells }: ScreensProps) {
  const [slots, setSlots] = useState(running);
  /** While the pointer is over the tiles: how many there were when it came. */
  const [heldCount, setHeldCount] = useState<number>();
  const exists = (tab: string) => tabs.has(tab);
  const next = nextSlots(slots, { running, exists, held: heldCount !== undefined });
  if (next !== slots) setSlots(next);
  if (!next.some(exists)) {
    if (heldCount !== undefined) setHeldCount(undefined);
    return <NoAgents hidesShells={hidesShells} />;
  }
  const onHold = (held: boolean) => setHeldCount(held ? (heldCount ?? next.length) : undefined);
  return <Tiles slots={next} count={heldCount ?? next.length} {...{ facts, tabs, onHold }} />;
}

function NoAgents({ hidesShells }: { hidesShells: boolean }) {
  return (
    <Page
      mark={<LayoutGrid />}
      title="No agents are running"
      lead="Each running agent shows its live screen here, from every project."
    >
      <div className="actions">
        <Button variant="primary" data-default onClick={() => runCommand("task.new")}>
          New task
          <Shortcut command="task.new" />
        </Button>
        {hidesShells && <Button onClick={toggleShells}>Show shells</Button>}
      </div>
    </Page>
  );
}
