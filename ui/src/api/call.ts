import { invoke } from "@tauri-apps/api/core";
import type { Methods } from "./generated";

/** Calls the core. Rejects with an `ApiError`. */
export function call<Method extends keyof Methods>(
  method: Method,
  params: Methods[Method][0],
): Promise<Methods[Method][1]> {
  return invoke("call", { method, params });
}
