import { Check } from "lucide-react";
import { memo, useDeferredValue, useMemo, useSyncExternalStore } from "react";
import type { ChangedFile } from "../api/generated";
import { CursorList } from "../design/CursorList";
import { useLayout } from "../layout/store";
import { focusPane } from "../workspace/focus";
import { ChangeLetter, FileCounts, FileName, LIST_ROW_HEIGHT, spokenFile } from "./FileName";
import type { Sheet } from "./sheet/sheet";

/** Follows the diff as it scrolls. */
export function FileList({ sheet, files }: { sheet: Sheet; files: ChangedFile[] }) {
  const path = useSyncExternalStore(sheet.subscribe, () => sheet.here?.at.section.file.path);
  const isAsked = useLayout((layout) => layout.listsDiffFiles);
  // The diff itself is drawn first.
  const listed = useDeferredValue(files, []);
  const rows = useMemo(() => listed.map((file) => ({ id: file.path, file })), [listed]);
  return (
    <div className="desk-files" data-asked={isAsked || undefined}>
      <CursorList
        label="Files in the diff"
        rows={rows}
        rowHeight={LIST_ROW_HEIGHT}
        cursor={path}
        onCursor={(id) => sheet.goTo(id)}
        attributes={({ file }) => spokenFile(file)}
        onChoose={focusPane}
      >
        {({ file }) => <Entry file={file} />}
      </CursorList>
    </div>
  );
}

const Entry = memo(function Entry({ file }: { file: ChangedFile }) {
  return (
    <div className="change-row" data-viewed={file.viewed || undefined}>
      <ChangeLetter file={file} />
      <FileName path={file.path} />
      {file.viewed ? <Check aria-label="Viewed" /> : <FileCounts file={file} />}
    </div>
  );
});
