import { useLayoutEffect } from "react";
import { WhyPopover } from "../activity/WhyPopover";
import { AgentsDialog } from "../agents/AgentsDialog";
import { BudgetDialog } from "../budgets/BudgetDialog";
import type { Session, Task } from "../api/generated";
import { ShortcutSheet } from "../commands/ShortcutSheet";
import { UnsavedDialog } from "../editor/UnsavedDialog";
import { EnvironmentDialog } from "../environment/EnvironmentDialog";
import { QuickOpen } from "../files/QuickOpen";
import { HealthDialog } from "../health/HealthDialog";
import { RequestDialog } from "../inbox/RequestDialog";
import { LandDialog } from "../landing/LandDialog";
import { LandSeveralDialog } from "../landing/LandSeveralDialog";
import { PullRequestDialog } from "../landing/PullRequestDialog";
import { AddMachineDialog } from "../machines/AddMachineDialog";
import { MachineDialog } from "../machines/MachineDialog";
import { MachinesDialog } from "../machines/MachinesDialog";
import { NewTaskDialog } from "../new-task/NewTaskDialog";
import { Palette } from "../palette/Palette";
import {
  AddProjectDialog,
  LocateProjectDialog,
  RemoveProjectDialog,
} from "../projects/ProjectDialogs";
import { Composer } from "../prompts/Composer";
import { QueuePopover } from "../prompts/QueuePopover";
import { ScriptsDialog } from "../scripts/ScriptsDialog";
import { SearchDialog } from "../search/SearchDialog";
import { TranscriptDialog } from "../search/TranscriptDialog";
import {
  CloseSessionDialog,
  RenameSessionDialog,
  RestartSessionDialog,
} from "../sessions/SessionDialogs";
import { SettingsDialog } from "../settings/SettingsDialog";
import { CloseTaskDialog } from "../tasks/CloseTaskDialog";
import { RenameTaskDialog } from "../tasks/RenameTaskDialog";
import { RestoreDialog } from "../tasks/Restorable";
import { PasteDialog } from "../terminal/input/PasteDialog";
import { RewindDialog } from "../turns/RewindDialog";
import { UpdatesDialog } from "../updates/UpdatesDialog";
import { CostDialog } from "../usage/CostDialog";
import type { Facts } from "../workspace/place";
import { returnFocus, useDialog } from "./store";

export function Dialogs({ facts }: { facts: Facts }) {
  const dialog = useDialog();
  useLayoutEffect(() => {
    if (!dialog) returnFocus();
  }, [dialog]);
  if (!dialog) return null;
  const latest = (session: Session) =>
    facts.sessions.find(({ id }) => id === session.id) ?? session;
  const latestTask = (task: Task) => facts.tasks.find(({ id }) => id === task.id) ?? task;
  switch (dialog.kind) {
    case "add-project":
      return <AddProjectDialog initial={dialog.machine} />;
    case "machines":
      return <MachinesDialog />;
    case "add-machine":
      return <AddMachineDialog />;
    case "machine":
      return (
        <MachineDialog
          key={`${dialog.name} ${dialog.toUpgrade}`}
          name={dialog.name}
          toUpgrade={dialog.toUpgrade}
        />
      );
    case "remove-project":
      return <RemoveProjectDialog project={dialog.project} />;
    case "locate-project":
      return <LocateProjectDialog project={dialog.project} />;
    case "new-task":
      return (
        <NewTaskDialog key={dialog.draft.id} initial={dialog.draft} projects={facts.projects} />
      );
    case "rename-task":
      return <RenameTaskDialog task={dialog.task} />;
    case "close-task":
      return <CloseTaskDialog task={dialog.task} failed={dialog.failed} facts={facts} />;
    case "restore-task":
      return <RestoreDialog projects={facts.projects} />;
    case "scripts":
      return <ScriptsDialog task={dialog.task} toRun={dialog.toRun} />;
    case "land":
      return <LandDialog task={latestTask(dialog.task)} />;
    case "land-several":
      return <LandSeveralDialog first={dialog.task} tasks={facts.tasks} />;
    case "pull-request":
      return <PullRequestDialog task={dialog.task} />;
    case "rename-session":
      return <RenameSessionDialog session={dialog.session} />;
    case "close-session":
      return <CloseSessionDialog session={dialog.session} />;
    case "restart-session":
      return <RestartSessionDialog session={dialog.session} />;
    case "why":
      return <WhyPopover session={latest(dialog.session)} />;
    case "queue":
      return <QueuePopover session={latest(dialog.session)} />;
    case "request":
      return <RequestDialog first={dialog.session} facts={facts} />;
    case "compose":
      return <Composer initial={dialog.draft} facts={facts} />;
    case "paste":
      return <PasteDialog text={dialog.text} paste={dialog.paste} />;
    case "environment":
      return <EnvironmentDialog session={dialog.session} initial={dialog.machine} />;
    case "palette":
      return <Palette facts={facts} />;
    case "search":
      return <SearchDialog />;
    case "transcript":
      return <TranscriptDialog matches={dialog.matches} line={dialog.line} />;
    case "shortcuts":
      return <ShortcutSheet />;
    case "quick-open":
      return <QuickOpen task={dialog.task.id} />;
    case "unsaved":
      return <UnsavedDialog file={dialog.file} />;
    case "rewind":
      return <RewindDialog key={`${dialog.step.how} ${dialog.step.turn}`} step={dialog.step} />;
    case "cost":
      return <CostDialog />;
    case "health":
      return <HealthDialog page={dialog.page} machine={dialog.machine} />;
    case "budget":
      return <BudgetDialog scope={dialog.scope} id={dialog.id} machine={dialog.machine} />;
    case "settings":
      return <SettingsDialog section={dialog.section} field={dialog.field} />;
    case "agents":
      return <AgentsDialog initial={dialog.machine} />;
    case "updates":
      return <UpdatesDialog />;
  }
}
