import { replaceEqualDeep } from "@tanstack/react-query";
import { create } from "zustand";
import { call } from "../api/call";
import type { Machine } from "../api/generated";

/** `isRetrying`: it is connecting, and still shown as it was, so that each try makes no flicker. */
export type ShownMachine = Machine & { isRetrying?: true };

/** The other machines, in order of name. One that did not change stays the same object. */
export const useMachines = create<ShownMachine[]>(() => []);

export const useHasMachines = () => useMachines((machines) => machines.length > 0);

export function useMachine(name: string | undefined): ShownMachine | undefined {
  return useMachines((machines) => machines.find((each) => each.name === name));
}

export function steadied(before: ShownMachine[], listed: Machine[]): ShownMachine[] {
  const next = listed.map((machine): ShownMachine => {
    const last = before.find(({ name }) => name === machine.name);
    const isRetrying = machine.state === "connecting" && last?.state === "unreachable";
    return isRetrying ? { ...last, isRetrying } : machine;
  });
  return replaceEqualDeep(before, next);
}

let lastRequest: Promise<unknown> = Promise.resolve();

/** One request at a time, so that no old answer replaces a new one. */
export function loadMachines(): Promise<void> {
  const done = lastRequest.then(async () => {
    const listed = await call("machine.list", {});
    useMachines.setState((before) => steadied(before, listed), true);
  });
  lastRequest = done.catch(() => {});
  return done;
}

/** Calls `listener` with each machine that becomes connected. Returns what stops it. */
export function onMachineBack(listener: (name: string) => void): () => void {
  const connected = (machines: Machine[]) =>
    machines.filter(({ state }) => state === "connected").map(({ name }) => name);
  return useMachines.subscribe((machines, before) => {
    const were = connected(before);
    for (const name of connected(machines)) if (!were.includes(name)) listener(name);
  });
}
