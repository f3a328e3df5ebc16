import { useMutation } from "@tanstack/react-query";
import { call } from "../api/call";
import type { JobName } from "../api/generated";
import { refresh } from "../api/queries";
import { measureAgain } from "./queries";

/** Runs one job, or all. It is pending until the view has the results. */
export function useRunning(job?: JobName) {
  return useMutation({
    mutationFn: () => call("upkeep.run", { job }),
    onSettled: () => {
      void refresh(["disk"]);
      return measureAgain();
    },
  });
}
