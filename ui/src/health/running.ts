import { useMutation } from "@tanstack/react-query";
import { call } from "../api/call";
import type { JobName } from "../api/generated";
import { refresh } from "../api/queries";
import { useHealthMachine } from "./machine";
import { measureAgain } from "./queries";

/** Runs one job, or all. It is pending until the view has the results. */
export function useRunning(job?: JobName) {
  const machine = useHealthMachine();
  return useMutation({
    mutationFn: () => call("upkeep.run", { job }, machine),
    onSettled: () => {
      void refresh(["disk"]);
      return measureAgain();
    },
  });
}
