import "./desk.css";
import { useLayoutEffect, useMemo, useRef } from "react";
import type { Comment, Diff, Task } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { useLayout } from "../layout/store";
import { usePaneFocus } from "../workspace/focus";
import { Apart } from "./Apart";
import { useWriting } from "./comments/writing";
import { DeskFooter, DeskHeader } from "./DeskBars";
import { type Desk, setDesk, useDesk } from "./desks";
import { FileList } from "./FileList";
import { useDiff } from "./queries";
import { scopeId, whyEmpty } from "./scopes";
import { SheetView } from "./sheet/SheetView";

export function ReviewDesk({ task }: { task: Task }) {
  const desk = useDesk(task.id);
  return desk && <OpenDesk task={task.id} desk={desk} />;
}

function OpenDesk({ task, desk }: { task: string; desk: Desk }) {
  const { scope } = desk;
  const { answer, isFetching, retry } = useDiff(task, scope);
  const { diff, comments = [], error } = answer ?? {};
  return (
    <>
      <DeskHeader task={task} scope={scope} diff={diff} />
      {error && (
        <ErrorNotice
          banner
          title={diff ? "This diff is out of date" : "There is no diff to show"}
          error={error}
        >
          <Button onClick={retry}>Try again</Button>
        </ErrorNotice>
      )}
      {diff ? (
        <Loaded key={scopeId(scope)} {...{ desk, diff, comments, isFetching }} />
      ) : (
        <Blank text={error ? "" : "Comparing…"} waits />
      )}
      {diff && <DeskFooter {...{ task, scope, diff, comments }} />}
    </>
  );
}

interface LoadedProps {
  desk: Desk;
  diff: Diff;
  comments: Comment[];
  isFetching: boolean;
}

function Loaded({ desk: { sheet, scope, heading }, diff, comments, isFetching }: LoadedProps) {
  const port = useRef<HTMLDivElement>(null);
  const split = useLayout((layout) => layout.splitDiffs);
  const unsaved = useWriting((writing) => writing.unsaved);
  const notes = useMemo(
    () => [...comments, ...unsaved.filter(({ task }) => task === sheet.task)],
    [comments, unsaved, sheet],
  );
  const { files } = diff;
  useLayoutEffect(() => sheet.show(files, notes, split), [sheet, files, notes, split]);
  useLayoutEffect(() => {
    // A file that this answer lacks may be in the next.
    if (heading !== undefined && (sheet.goTo(heading) || !isFetching)) setDesk(sheet.task, scope);
  }, [sheet, scope, heading, isFetching, files]);
  usePaneFocus(() => port.current?.focus({ preventScroll: true }), files.length > 0);
  return (
    <>
      <Apart diff={diff} notes={notes} />
      {files.length === 0 ? (
        <Blank text={whyEmpty(scope, diff)} />
      ) : (
        <div className="desk">
          <FileList sheet={sheet} files={files} />
          <SheetView ref={port} sheet={sheet} review={{ scope, diff }} />
        </div>
      )}
    </>
  );
}

function Blank({ text, waits }: { text: string; waits?: boolean }) {
  const element = useRef<HTMLDivElement>(null);
  usePaneFocus(() => element.current?.focus());
  return (
    <div ref={element} className="desk-blank" tabIndex={-1}>
      <p className={waits ? "after-a-moment" : undefined}>{text}</p>
    </div>
  );
}
