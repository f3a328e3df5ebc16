import { queryOptions } from "@tanstack/react-query";
import { call } from "../api/call";

export const turnsQuery = (task: string) =>
  queryOptions({
    queryKey: ["turns", "list", task],
    queryFn: () => call("turn.list", { task }),
  });
