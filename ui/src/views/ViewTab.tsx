import { Tabs } from "@base-ui/react/tabs";
import { File, FileDiff } from "lucide-react";
import { memo } from "react";
import { shownName, shownPath } from "../files/paths";
import { useLayout } from "../layout/store";
import { CloseTab } from "../sessions/CloseTab";
import { MIDDLE_BUTTON } from "../sessions/SessionTab";
import { useKeptInView } from "../sessions/useKeptInView";
import { askToCloseView, showView } from "./actions";
import { type View, viewId } from "./views";

interface Props {
  task: string;
  view: View;
  inFront: boolean;
  onMenu: (tab: string) => void;
}

export const ViewTab = memo(function ViewTab({ task, view, inFront, onMenu }: Props) {
  const element = useKeptInView(inFront);
  const path = view.kind === "file" ? view.path : undefined;
  const name = path ? shownName(path) : "Review";
  const unsaved = useLayout(({ drafts }) =>
    drafts.some((draft) => draft.task === task && draft.path === path),
  );
  const close = () => askToCloseView(task, view);
  return (
    <div
      ref={element}
      className="tab view-tab"
      role="presentation"
      data-front={inFront || undefined}
      onContextMenu={() => onMenu(viewId(view))}
    >
      <Tabs.Tab
        value={viewId(view)}
        title={path ? shownPath(path) : name}
        onClick={() => showView(task, view)}
        onAuxClick={(event) => event.button === MIDDLE_BUTTON && close()}
      >
        {path ? <File /> : <FileDiff />}
        <span className="truncate">{name}</span>
        {unsaved && <span className="unsaved-mark" role="img" aria-label="Not saved" />}
      </Tabs.Tab>
      <CloseTab name={name} onClick={close} />
    </div>
  );
});
