import { Check, ChevronDown, ChevronRight, MessageSquare, SquarePen } from "lucide-react";
import { memo } from "react";
import type { ChangedFile, DiffScope } from "../../api/generated";
import { count } from "../../design/wording";
import { shownPath } from "../../files/paths";
import { oneHunk, whole } from "../actions";
import { openInEditor, type Review, toggleViewed } from "../acts";
import { ChangeLetter, FileCounts } from "../FileName";
import { splitPath } from "../paths";
import { ChangeButtons, RowButton } from "../RowButton";
import { actionsIn } from "../scopes";
import { Mark } from "./mark";
import { setOpen } from "./moves";
import type { Section } from "./section";
import type { Sheet } from "./sheet";

interface Props {
  sheet: Sheet;
  section: Section;
  file: ChangedFile;
  /** Without it the diff is only read. */
  scope: DiffScope | undefined;
  isOpen: boolean;
  notes: number;
  hasCursor: boolean;
}

export const FileHeader = memo(function FileHeader(props: Props) {
  const { sheet, section, file, scope, isOpen, notes, hasCursor } = props;
  const { folder, name } = splitPath(file.path);
  const before = file.old_path === null ? "" : `${shownPath(file.old_path)} → `;
  return (
    <header className="diff-header" data-cursor={hasCursor || undefined}>
      <button
        type="button"
        className="diff-title"
        tabIndex={-1}
        aria-expanded={isOpen}
        title={before + folder + name}
        onClick={() => setOpen(sheet, section, !isOpen)}
      >
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        <ChangeLetter file={file} />
        <span className="diff-path">
          <span className="truncate muted">{before + folder}</span>
          <strong className="truncate">{name}</strong>
        </span>
        <FileCounts file={file} />
        {notes > 0 && (
          <small title={count(notes, "comment")}>
            <MessageSquare /> {notes}
          </small>
        )}
      </button>
      {scope && <FileButtons {...{ sheet, section, file, scope }} />}
    </header>
  );
});

type ButtonsProps = Pick<Props, "sheet" | "section" | "file"> & { scope: DiffScope };

function FileButtons({ sheet, section, file, scope }: ButtonsProps) {
  const open = () => {
    const { cursor } = sheet;
    const top = { at: new Mark(section, 0), side: "new" } as const;
    openInEditor(sheet, cursor?.at.section === section ? cursor : top);
  };
  return (
    <>
      {file.new && <RowButton label="Open in the editor" icon={SquarePen} onClick={open} />}
      <ChangeButtons
        task={sheet.task}
        actions={actionsIn(scope)}
        what="file"
        files={[whole(file)]}
      />
      <button
        type="button"
        className="diff-viewed"
        tabIndex={-1}
        aria-pressed={file.viewed}
        title="Viewed (V)"
        onClick={() => toggleViewed(sheet, section, false)}
      >
        <span>{file.viewed && <Check />}</span>
        Viewed
      </button>
    </>
  );
}

interface HunkProps extends Pick<Props, "sheet" | "section"> {
  review: Review;
  /** Of the hunk's first row. */
  index: number;
  hunk: number;
}

export function HunkButtons({ sheet, section, review, index, hunk }: HunkProps) {
  const { file } = section;
  const open = () => openInEditor(sheet, { at: new Mark(section, index), side: "new" });
  if (!file.old || !file.new) return null;
  return (
    <div className="hunk-buttons">
      <RowButton label="Open the hunk in the editor" icon={SquarePen} onClick={open} />
      <ChangeButtons
        task={sheet.task}
        // Git cannot take apart what it holds to be binary, such as UTF-16.
        actions={file.is_binary ? [] : actionsIn(review.scope)}
        what="hunk"
        files={[oneHunk(file, hunk)]}
      />
    </div>
  );
}
