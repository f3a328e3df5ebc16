import { call } from "../api/call";
import type { Script, ScriptKind, Session, Task } from "../api/generated";
import { queryClient, remember } from "../api/queries";
import { openDialog } from "../dialogs/store";
import { openAddress } from "../machines/forward";
import { onMachine } from "../machines/standing";
import { showFailure } from "../toasts/show";
import { whileWatching } from "../workspace/attention";
import { currentFacts } from "../workspace/current";
import { showSession } from "../workspace/navigation";
import { scriptOf } from "./kinds";
import { scriptsQuery } from "./queries";

/** Takes the scripts as they were shown, so that nothing else is approved. */
export async function approveScripts(project: string, scripts: Script[]): Promise<void> {
  const machine = currentFacts()?.projects.find(({ id }) => id === project)?.machine;
  await call("scripts.approve", { project, scripts }, machine);
  await queryClient.invalidateQueries({ queryKey: ["worktree", "scripts"] });
}

async function showWhenStarted(starting: Promise<Session>): Promise<void> {
  const { result: session, movedOn } = await whileWatching(starting);
  remember("sessions", session);
  if (!movedOn) showSession(session);
}

export function startScript({ id }: Task, kind: ScriptKind): Promise<void> {
  return showWhenStarted(call("scripts.run", { task: id, kind }));
}

/** One that is unapproved or absent opens the task's scripts instead. */
export async function runScript(task: Task, kind: ScriptKind): Promise<void> {
  try {
    const scripts = await queryClient.fetchQuery(scriptsQuery({ task: task.id }));
    if (scriptOf(scripts, kind)?.is_approved) await startScript(task, kind);
    else openDialog({ kind: "scripts", task, toRun: kind });
  } catch (error) {
    showFailure(`Could not start the ${kind} script`, error);
  }
}

export async function startAgentAnyway({ id }: Task): Promise<void> {
  try {
    await showWhenStarted(call("task.start_agent", { task: id }));
  } catch (error) {
    showFailure("Could not start the agent", error);
  }
}

export const addressOfPort = (port: number) => `http://localhost:${port}`;

export async function openPort(port: number, { machine }: Task): Promise<void> {
  try {
    await openAddress(addressOfPort(port), machine);
  } catch (error) {
    showFailure(onMachine(`Could not open ${addressOfPort(port)}`, machine), error);
  }
}
