import type { Task } from "../api/generated";
import { Button } from "../design/Button";
import { Notice } from "../design/Notice";
import { isAway } from "../machines/absence";
import { useFollowAgent } from "../scripts/followAgent";
import { SetupBanner } from "../scripts/SetupBanner";
import type { Place } from "../workspace/place";
import { askToCloseTask, repairTask } from "./actions";
import { describeDamage, needsLocating } from "./damage";
import { LimitBanner } from "./LimitBanner";

/** What keeps the task in front from working. Its sessions stay in view below. */
export function TaskBanners({ place }: { place: Place }) {
  const { task, session, view, tabs } = place;
  useFollowAgent(place);
  if (!task || isAway(task)) return null;
  const damage = describeDamage(task);
  if (!damage) {
    if (task.state !== "open") return null;
    return (
      <>
        {task.notes.length > 0 && <LimitBanner task={task} sessions={[...tabs.values()]} />}
        <SetupBanner task={task} />
      </>
    );
  }
  // With nothing else to show, the page says it.
  if (!session && !view) return null;
  return (
    <Notice banner title={damage.title} lines={damage.lines}>
      <Remedies task={task} />
    </Notice>
  );
}

export function Remedies({ task }: { task: Task }) {
  return (
    <>
      <Button variant="primary" onClick={() => void repairTask(task)}>
        {needsLocating(task) ? "Locate the repository" : "Repair"}
      </Button>
      <Button onClick={() => askToCloseTask(task)}>Close task</Button>
    </>
  );
}
