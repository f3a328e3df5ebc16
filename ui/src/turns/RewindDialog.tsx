import "./turns.css";
import { useQuery } from "@tanstack/react-query";
import type { Rewound } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice, Notice } from "../design/Notice";
import { count } from "../design/wording";
import { LargeDialog } from "../dialogs/LargeDialog";
import { closeDialog } from "../dialogs/store";
import { useSubmit } from "../dialogs/useSubmit";
import { shownPath } from "../files/paths";
import { DiffView } from "../review/DiffView";
import { askToRewind, previewStep, rewind } from "./actions";
import { describeStep, type Step } from "./wording";

export function RewindDialog({ step }: { step: Step }) {
  const { title, verb, lead } = describeStep(step);
  // No event renews it: what the user agrees to must not change under them.
  const preview = useQuery({
    queryKey: ["rewind", step],
    queryFn: () => previewStep(step),
    gcTime: 0,
  });
  const { pending, error, submit } = useSubmit(`Could not ${title.toLowerCase()}`);
  const shown = preview.error ? undefined : preview.data;
  const ready = shown && !shown.obstacle && shown.files.length > 0 && !preview.isFetching;
  const apply = async (agreed: Rewound) => {
    try {
      await rewind(step, agreed);
    } catch (thrown) {
      await preview.refetch();
      throw thrown;
    }
  };
  return (
    <LargeDialog title={title}>
      <p className="rewind-lead">
        {lead}{" "}
        <span className="muted">
          Commits and staged changes stay. Ignored files are not covered, and stay as they are.
        </span>
      </p>
      {error && <ErrorNotice banner title="Not done, and this preview is new" error={error} />}
      {preview.error && (
        <ErrorNotice banner error={preview.error}>
          <Button onClick={() => void preview.refetch()}>Try again</Button>
        </ErrorNotice>
      )}
      {shown && <Warnings step={step} preview={shown} />}
      <div className="rewind-diff">
        {preview.isPending && (
          <p className="nothing-found centred after-a-moment">Comparing the files…</p>
        )}
        {shown && shown.files.length > 0 && <DiffView task={step.task} diff={shown} />}
        {shown?.files.length === 0 && !shown.obstacle && (
          <p className="nothing-found centred">No file would change.</p>
        )}
      </div>
      <footer>
        <span className="grow hint">It becomes a turn itself, so it can be undone.</span>
        <Button onClick={() => closeDialog()}>Cancel</Button>
        <Button
          variant="primary"
          data-default
          disabled={!ready || pending}
          // The key that opened the dialog may still be down.
          onKeyDown={(event) => event.repeat && event.preventDefault()}
          onClick={() => shown && submit(() => apply(shown))}
        >
          {ready ? `${verb} ${count(shown.files.length, "file")}` : verb}
        </Button>
      </footer>
    </LargeDialog>
  );
}

function Warnings({ step, preview }: { step: Step; preview: Rewound }) {
  const { obstacle, overwrites, left_out } = preview;
  // Only a revert that conflicts has no result to show.
  const isConflict = step.how === "revert" && preview.files.length === 0;
  const before: Step = { ...step, turn: step.turn - 1, how: "restore" };
  return (
    <>
      {obstacle && (
        <ErrorNotice banner title="This cannot be done" error={obstacle}>
          {isConflict && (
            <Button onClick={() => askToRewind(before)}>{describeStep(before).title}…</Button>
          )}
        </ErrorNotice>
      )}
      {!obstacle && overwrites.length > 0 && (
        <Notice
          banner
          tone="warning"
          title={`This also takes back changes that you or another program made outside any turn, in ${count(overwrites.length, "file")}`}
          lines={[overwrites.map(shownPath).join("\n")]}
        />
      )}
      {left_out.length > 0 && (
        <Notice
          banner
          tone="warning"
          title={`Left out of the snapshots, and so left alone: ${count(left_out.length, "file")}`}
          lines={[left_out.map(({ path, reason }) => `${shownPath(path)}: ${reason}`).join("\n")]}
        />
      )}
    </>
  );
}
