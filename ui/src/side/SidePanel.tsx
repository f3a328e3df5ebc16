import "./side.css";
import { Tabs } from "@base-ui/react/tabs";
import { PanelRightClose } from "lucide-react";
import { type KeyboardEvent, memo, useEffect, useRef, useState } from "react";
import type { Task } from "../api/generated";
import { IconButton } from "../design/Button";
import { ResizeEdge } from "../design/ResizeEdge";
import { FilesPanel } from "../files/FilesPanel";
import { LandingPanel } from "../landing/LandingPanel";
import { changeLayout, useLayout } from "../layout/store";
import { isAway } from "../machines/absence";
import { ChangesPanel } from "../review/ChangesPanel";
import { damageOf } from "../tasks/damage";
import { isWorkable } from "../tasks/status";
import { TurnsPanel } from "../turns/TurnsPanel";
import { focusPane } from "../workspace/focus";
import { consumeKey } from "../workspace/keys";
import { AFTER_SWITCH_MS } from "../workspace/title";
import { SIDE_TABS, SIDE_WIDTH, type SideTab } from "./shape";
import { foldSide, hideSide, useDockedWidth, useSide } from "./store";

const PANELS = {
  changes: { label: "Changes", Panel: ChangesPanel },
  turns: { label: "Turns", Panel: TurnsPanel },
  files: { label: "Files", Panel: FilesPanel },
};

export function SidePanel({ task }: { task: Task | undefined }) {
  const docked = useDockedWidth();
  const floating = useSide((side) => side.floating) && docked === 0;
  useEffect(() => foldSide, [task?.id, docked]);
  if (!task || ["queued", "creating", "closed"].includes(task.state)) return null;
  if (docked === 0 && !floating) return null;
  return (
    <>
      {floating && <div className="side-veil" onClick={hideSide} />}
      <aside
        className="side"
        aria-label="Side panel"
        data-floating={floating || undefined}
        style={{ width: docked || SIDE_WIDTH.initial }}
        onKeyDown={leaveOnEscape}
      >
        <Header />
        <Settled task={task} />
        {!floating && <Edge width={docked} />}
      </aside>
    </>
  );
}

function leaveOnEscape(event: KeyboardEvent): void {
  // React also bubbles the keys of a menu that was opened from here.
  const own = event.target instanceof Node && event.currentTarget.contains(event.target);
  if (event.key !== "Escape" || event.defaultPrevented || !own) return;
  consumeKey(event.nativeEvent);
  foldSide();
  focusPane();
}

const Header = memo(function Header() {
  const tab = useLayout((layout) => layout.sideTab);
  return (
    <Tabs.Root
      className="side-header"
      value={tab}
      onValueChange={(sideTab: SideTab) => changeLayout({ sideTab })}
    >
      <Tabs.List className="page-tabs grow" aria-label="Side panel" activateOnFocus>
        {SIDE_TABS.map((name) => (
          <Tabs.Tab key={name} value={name}>
            {PANELS[name].label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <IconButton
        label="Hide the side panel"
        icon={PanelRightClose}
        command="side.toggle"
        onClick={hideSide}
      />
    </Tabs.Root>
  );
});

/** Follows a switch of task once the terminal is drawn, and skips a task that is only stepped past. */
function Settled({ task }: { task: Task }) {
  const [shown, setShown] = useState(task);
  const isAwaited = useSide((side) => side.wantsFocus);
  const behind = shown.id !== task.id && !isAwaited;
  if (!behind && shown !== task) setShown(task);
  useEffect(() => {
    if (!behind) return undefined;
    const timer = setTimeout(() => setShown(task), AFTER_SWITCH_MS);
    return () => clearTimeout(timer);
  }, [behind, task]);
  return (
    <div className="side-content" onClickCapture={(event) => behind && event.stopPropagation()}>
      <Content key={shown.id} task={shown} />
    </div>
  );
}

/** A panel's `data-default` control gets the keyboard when the user asks for that panel. */
const Content = memo(function Content({ task }: { task: Task }) {
  const { label, Panel } = PANELS[useLayout((layout) => layout.sideTab)];
  const wantsFocus = useSide((side) => side.wantsFocus);
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!wantsFocus) return;
    if (body.current) focusDefault(body.current);
    useSide.setState({ wantsFocus: false });
  }, [wantsFocus]);
  const open = isWorkable(task);
  return (
    <>
      <div className="side-body" role="tabpanel" aria-label={label} tabIndex={-1} ref={body}>
        {open && <Panel task={task} />}
        {isAway(task) && <p className="nothing-found">Not connected to {task.machine}.</p>}
        {damageOf(task) && <p className="nothing-found">The task needs repair first.</p>}
      </div>
      {open && <LandingPanel task={task} />}
    </>
  );
});

/** Until that control has loaded, the panel holds the keyboard for it. */
function focusDefault(body: HTMLElement): void {
  const control = () => body.querySelector<HTMLElement>("[data-default]");
  (control() ?? body).focus();
  if (document.activeElement !== body) return;
  const observer = new MutationObserver(() => control()?.focus());
  observer.observe(body, { childList: true, subtree: true });
  body.addEventListener("blur", () => observer.disconnect(), { once: true });
}

function Edge({ width }: { width: number }) {
  return (
    <ResizeEdge
      label="Side panel width"
      edge="left"
      width={width}
      limits={SIDE_WIDTH}
      onDrag={(dragged) => useSide.setState({ dragged })}
      onSave={(sideWidth) => changeLayout({ sideWidth })}
    />
  );
}
