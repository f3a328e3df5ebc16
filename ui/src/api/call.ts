import { invoke } from "@tauri-apps/api/core";
import type { MachineMethods, Methods } from "./generated";

type AllMethods = Methods & MachineMethods;

/**
 * Calls a core. Without `machine`, that is the one that has the task, session or the like that the
 * call names by id, or else this machine's. Rejects with an `ApiError`.
 */
export function call<Method extends keyof AllMethods>(
  method: Method,
  params: AllMethods[Method][0],
  machine?: string,
): Promise<AllMethods[Method][1]> {
  return invoke("call", { method, params, machine });
}
