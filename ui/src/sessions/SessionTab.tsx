import { Tabs } from "@base-ui/react/tabs";
import { X } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import type { Session } from "../api/generated";
import { IconButton } from "../design/Button";
import { WithContextMenu } from "../design/Menu";
import { StatusMark, StatusWord } from "../design/Status";
import { openDialog } from "../dialogs/store";
import { showSession } from "../workspace/navigation";
import { askToClose, sessionMenu } from "./actions";
import { useSessionStatus } from "./transitions";

const MIDDLE_BUTTON = 1;

export const SessionTab = memo(function SessionTab(props: { session: Session; active: boolean }) {
  const { session, active } = props;
  const status = useSessionStatus(session);
  const tab = useRef<HTMLDivElement>(null);
  // A status word widens the tab.
  useEffect(() => {
    if (active) tab.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [active, status.word]);
  return (
    <WithContextMenu items={sessionMenu(session)}>
      <div className="tab" role="presentation" ref={tab}>
        <Tabs.Tab
          value={session.id}
          data-session={session.id}
          aria-description={status.word}
          onClick={() => showSession(session)}
          onDoubleClick={() => openDialog({ kind: "rename-session", session })}
          onAuxClick={(event) => event.button === MIDDLE_BUTTON && askToClose(session)}
        >
          <StatusMark tone={status.tone} />
          <span className="truncate">{session.name}</span>
          {status.tone !== "running" && <StatusWord {...status} />}
        </Tabs.Tab>
        <IconButton
          label={`Close ${session.name}`}
          icon={X}
          command={active ? "session.close" : undefined}
          tabIndex={-1}
          onClick={() => askToClose(session)}
        />
      </div>
    </WithContextMenu>
  );
});
