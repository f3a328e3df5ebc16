import { ArrowDown } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { useStore } from "zustand";
import { Button } from "../design/Button";
import { count } from "../design/wording";
import { focusPane } from "../workspace/focus";
import { hasEarlier, hasLater, type Held, NOTHING_HELD } from "./held";
import { repeatsMessage } from "./items/ending";
import { ItemRow } from "./items/ItemRow";
import { useMatch } from "./useMatch";
import { ViewportContext } from "./useViewport";
import type { Viewport } from "./viewport";

interface Props {
  viewport: Viewport;
  /** Shown once it is known to have no item. */
  empty: ReactNode;
  /** Follows the last item. */
  children?: ReactNode;
}

/** Draws only the rows that are in or near the view. */
export function Conversation({ viewport, empty, children }: Props) {
  const loaded = useStore(viewport.feed.state, (state) => state.held);
  const { firstDrawn, lastDrawn, following, found } = useStore(viewport.state);
  const scroller = useRef<HTMLDivElement>(null);
  const held = loaded ?? NOTHING_HELD;
  useLayoutEffect(
    () => (scroller.current ? viewport.attach(scroller.current) : undefined),
    [viewport],
  );
  useLayoutEffect(() => viewport.settle(held));

  const drawn = held.items.filter(({ number }) => firstDrawn <= number && number <= lastDrawn);
  useMatch(
    viewport,
    scroller,
    drawn.find(({ number }) => number === found),
  );
  const paddingTop = viewport.heightOf(held.items.filter(({ number }) => number < firstDrawn));
  const paddingBottom = viewport.heightOf(held.items.filter(({ number }) => number > lastDrawn));
  const jump = () => {
    viewport.showLatest();
    focusPane();
  };
  return (
    <div className="conversation-frame">
      <div
        ref={scroller}
        className="conversation"
        role="region"
        aria-label="Conversation"
        tabIndex={0}
        data-held={held.items.length}
        onWheel={({ deltaY }) => viewport.wheeled(deltaY < 0)}
        onScroll={() => viewport.scrolled()}
      >
        <Beginning held={held} onEarlier={() => viewport.showEarlier()} />
        <div className="conversation-rows selectable" style={{ paddingTop, paddingBottom }}>
          <ViewportContext value={viewport}>
            {drawn.map((item) => (
              <ItemRow
                key={item.number}
                item={item}
                found={item.number === found}
                repeats={repeatsMessage(item, held.items)}
              />
            ))}
          </ViewportContext>
        </div>
        <div className="conversation-end">{held.end > 0 && !hasLater(held) && children}</div>
        <div className="conversation-prop" />
      </div>
      {loaded?.end === 0 && empty}
      {!following && (
        <div className="jump-to-latest raised">
          <Button variant="quiet" onClick={jump}>
            <ArrowDown />
            Jump to latest
          </Button>
        </div>
      )}
    </div>
  );
}

/** Of one height whatever it says, so that it moves no row. */
function Beginning({ held, onEarlier }: { held: Held; onEarlier: () => void }) {
  return (
    <div className="conversation-beginning hint">
      {hasEarlier(held) ? (
        <Button variant="quiet" tabIndex={-1} onClick={onEarlier}>
          Show earlier
        </Button>
      ) : (
        held.first > 0 && `${count(held.first, "earlier item")} went when it reached its size limit`
      )}
    </div>
  );
}
