import "./search.css";
import type { KeyboardEvent } from "react";
import type { MatchedLine, SessionMatches } from "../api/generated";
import { LazyAgentTranscript } from "../conversation/Lazy";
import { Button } from "../design/Button";
import { StatusWord } from "../design/Status";
import { LargeDialog } from "../dialogs/LargeDialog";
import { closeDialog, openDialog } from "../dialogs/store";
import { TerminalTranscript } from "../terminal/TerminalTranscript";
import { sessionTitle, stateOf } from "./wording";

// A terminal would keep Escape for its program, and this one has none.
function closeOnEscape({ key, target }: KeyboardEvent): void {
  if (key === "Escape" && target instanceof Element && target.closest(".xterm")) closeDialog();
}

export function TranscriptDialog({
  matches,
  line,
}: {
  matches: SessionMatches;
  line: MatchedLine;
}) {
  const tools = (
    <>
      <span className="grow">
        <StatusWord {...stateOf(matches.session)} />
      </span>
      <Button onClick={() => openDialog({ kind: "search" })}>Back to the matches</Button>
    </>
  );
  return (
    <LargeDialog full title={sessionTitle(matches)} tools={tools}>
      <div className="transcript-frame" onKeyDownCapture={closeOnEscape}>
        {matches.session.view === "agent" ? (
          <LazyAgentTranscript key={matches.session.id} session={matches.session} />
        ) : (
          <TerminalTranscript session={matches.session} line={line} />
        )}
      </div>
    </LargeDialog>
  );
}
