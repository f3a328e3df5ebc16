import { call } from "../api/call";
import type { Machine } from "../api/generated";
import { refresh } from "../api/queries";
import { openDialog, useDialog } from "../dialogs/store";
import { showFailure } from "../toasts/show";
import { watchForInput } from "../workspace/attention";
import { isDown, waitsForUser } from "./standing";
import { loadMachines, type ShownMachine, useMachines } from "./store";

export const showMachines = () => openDialog({ kind: "machines" });

export const askToAddMachine = () => openDialog({ kind: "add-machine" });

/** Opens whatever it needs next: its question, its install, or the cause of its failure. */
export function showMachine({ name }: Pick<Machine, "name">): void {
  openDialog({ kind: "machine", name });
}

export async function addMachine(name: string, command: string | undefined): Promise<void> {
  await call("machine.add", { name, command });
  await loadMachines();
}

export async function removeMachine(machine: string): Promise<void> {
  await call("machine.remove", { machine });
  await Promise.all([loadMachines(), refresh(["projects", "tasks", "sessions", "usage"])]);
}

export async function connectMachine({ name }: Machine): Promise<void> {
  const stop = followAttempt(name);
  try {
    await call("machine.connect", { machine: name });
  } catch (error) {
    stop();
    showFailure(`Could not connect to ${name}`, error);
  }
}

/** Null declines. */
export async function answerQuestion(machine: string, question: number, answer: string | null) {
  await call("machine.answer", { machine, question, answer });
  await loadMachines();
}

/** Ends the watch on the user's last attempt. */
let stopFollowing = () => {};

/**
 * Opens the question of an attempt that the user began, unless they have moved on. Nothing else
 * opens one unasked, so a reconnect in the background never takes the keyboard.
 */
function followAttempt(name: string): () => void {
  stopFollowing();
  const dialog = useDialog.getState();
  const movedOn = watchForInput();
  const find = (machines: ShownMachine[]) => machines.find((each) => each.name === name);
  const unsubscribe = useMachines.subscribe((machines, before) => {
    const machine = find(machines);
    if (machine === find(before) || machine?.state === "connecting" || machine?.isRetrying) return;
    unsubscribe();
    const isWaiting = !movedOn() && useDialog.getState() === dialog;
    if (isWaiting && machine && waitsForUser(machine)) showMachine(machine);
  });
  stopFollowing = () => {
    unsubscribe();
    movedOn();
  };
  return stopFollowing;
}

/** What would bring a machine nearer to being connected. */
export function nextStepOf(machine: ShownMachine) {
  const show = () => showMachine(machine);
  if (machine.state === "asking") return { label: "Answer…", run: show };
  if (machine.state === "needs_install") return { label: "Install…", run: show };
  if (!isDown(machine)) return undefined;
  const label = machine.state === "unreachable" ? "Try now" : "Connect";
  return { label, run: () => void connectMachine(machine) };
}
