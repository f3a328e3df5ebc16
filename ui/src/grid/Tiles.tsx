import { type KeyboardEvent, useRef, useState } from "react";
import type { Session } from "../api/generated";
import { useLayout } from "../layout/store";
import { useSide } from "../side/store";
import { STRIP_HEIGHT } from "../panes/geometry";
import { tabOf } from "../sessions/tabs";
import { usePaneFocus } from "../workspace/focus";
import { consumeKey } from "../workspace/keys";
import { showSession } from "../workspace/navigation";
import { type Facts, findPlace } from "../workspace/place";
import { indexAfter, shapeFor } from "./shape";
import { Tile } from "./Tile";

interface Props {
  facts: Facts;
  tabs: Map<string, Session>;
  slots: string[];
  /** How many tiles the shape is chosen for. */
  count: number;
  /** Says whether the pointer is over the tiles. */
  onHold: (held: boolean) => void;
}

export function Tiles({ facts, tabs, slots, count, onHold }: Props) {
  const { width, height } = useSide((side) => side.floor);
  const { columns, rows } = shapeFor(count, { width, height: height - STRIP_HEIGHT });
  const [chosen, setChosen] = useState(() => coveredTab(facts, tabs));
  const filled = slots.map((tab) => tabs.has(tab));
  const cursor = filled[slots.indexOf(chosen)] ? slots.indexOf(chosen) : filled.indexOf(true);
  const list = useRef<HTMLDivElement>(null);
  const moveTo = (index: number) => {
    setChosen(slots[index] ?? "");
    list.current?.children[index]?.scrollIntoView({ block: "nearest" });
  };
  // The list keeps the focus, so that it is not lost when a tile goes.
  usePaneFocus(() => {
    list.current?.focus();
    moveTo(cursor);
  });
  const onKeyDown = (event: KeyboardEvent) => {
    const index = indexAfter(event.key, cursor, filled, columns);
    const session = event.key === "Enter" && tabs.get(slots[cursor] ?? "");
    if (session) {
      consumeKey(event.nativeEvent);
      showSession(session);
    } else if (index >= 0) {
      event.preventDefault();
      moveTo(index);
    }
  };
  return (
    <div
      ref={list}
      className="tiles"
      role="listbox"
      aria-label="Running sessions"
      aria-activedescendant={slots[cursor]}
      tabIndex={0}
      style={{
        gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
        gridAutoRows: `calc((100% - ${rows - 1} * var(--gap)) / ${rows})`,
      }}
      onKeyDown={onKeyDown}
      onPointerMove={() => onHold(true)}
      onPointerLeave={() => onHold(false)}
    >
      {slots.map((tab, index) => {
        const session = tabs.get(tab);
        if (!session) return <div key={tab} className="tile-gap" aria-hidden />;
        const task = facts.tasks.find(({ id }) => id === session.task);
        const project = facts.projects.find(({ id }) => id === task?.project);
        return (
          <Tile key={tab} id={tab} selected={index === cursor} {...{ session, task, project }} />
        );
      })}
    </div>
  );
}

/** The tab that the grid was opened over. */
function coveredTab(facts: Facts, tabs: Map<string, Session>): string {
  const { session } = findPlace({ ...useLayout.getState(), gridOpen: false }, facts);
  return (session && tabOf(tabs, session)) ?? "";
}
