import { useQuery } from "@tanstack/react-query";
import type { QueuedLaunch } from "../api/generated";
import { launchesQuery, queryClient } from "../api/queries";

const NONE: QueuedLaunch[] = [];

export const useLaunches = () => useQuery(launchesQuery).data ?? NONE;

export const currentLaunches = () => queryClient.getQueryData(launchesQuery.queryKey) ?? NONE;
