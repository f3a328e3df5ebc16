import { useQuery } from "@tanstack/react-query";
import {
  Ellipsis,
  FileTerminal,
  GitPullRequest,
  ListChecks,
  ListOrdered,
  Play,
  Undo2,
} from "lucide-react";
import type { Task } from "../api/generated";
import { Button } from "../design/Button";
import { MenuButton, type MenuItem } from "../design/Menu";
import { openDialog } from "../dialogs/store";
import { runScript } from "../scripts/actions";
import { scriptOf } from "../scripts/kinds";
import { scriptsQuery } from "../scripts/queries";
import { undoLanding } from "./actions";
import { PullRequestLine } from "./PullRequestLine";
import { Steps } from "./Steps";
import { Summary } from "./Summary";
import { useStanding } from "./useStanding";

/** The foot of the side panel: what stands between the task and its base, and what to do next. */
export function LandingPanel({ task }: { task: Task }) {
  return (
    <section className="landing" aria-label="Landing" data-landing={task.id}>
      {task.in_place ? <InPlace task={task} /> : <OnItsWay task={task} />}
    </section>
  );
}

function InPlace({ task }: { task: Task }) {
  const title = "Nothing to land";
  const details = ["It works in the project's own folder."];
  const aside = <MoreMenu task={task} />;
  return (
    <>
      <Summary standing={{ tone: "quiet", title, details }} warnings={[]} aside={aside} />
      <div className="landing-extras">
        <ScriptButtons task={task} />
      </div>
    </>
  );
}

function OnItsWay({ task }: { task: Task }) {
  const { git, standing, warnings } = useStanding(task);
  const { next, others = [] } = standing;
  return (
    <>
      <Summary {...{ standing, warnings }} aside={<MoreMenu task={task} />} />
      <div className="landing-extras">
        <ScriptButtons task={task} />
        <PullRequestLine task={task} isPushed={Boolean(git?.upstream)} />
      </div>
      <Steps task={task} steps={next ? [...others, next] : others} suggested={next} />
    </>
  );
}

const ON_REQUEST = [
  { kind: "run", label: "Run", Icon: Play },
  { kind: "check", label: "Check", Icon: ListChecks },
] as const;

function ScriptButtons({ task }: { task: Task }) {
  const scripts = useQuery(scriptsQuery({ task: task.id })).data;
  const present = ON_REQUEST.filter(({ kind }) => scriptOf(scripts, kind));
  return present.map(({ kind, label, Icon }) => (
    <Button key={kind} variant="quiet" onClick={() => void runScript(task, kind)}>
      <Icon />
      {label}
    </Button>
  ));
}

function MoreMenu({ task }: { task: Task }) {
  const opening = (kind: "pull-request" | "land-several" | "scripts") => () =>
    openDialog({ kind, task });
  const undo = { label: "Undo the last landing", icon: Undo2, run: () => undoLanding(task) };
  const landing: MenuItem[] = [
    { label: "Pull request", icon: GitPullRequest, run: opening("pull-request") },
    { label: "Land several tasks", icon: ListOrdered, run: opening("land-several") },
    ...(task.landing?.state === "landed" ? [undo] : []),
  ];
  const scripts = { label: "Scripts", icon: FileTerminal, run: opening("scripts") };
  const items = [...(task.in_place ? [] : landing), scripts];
  return <MenuButton label="More about landing" icon={Ellipsis} items={items} />;
}
