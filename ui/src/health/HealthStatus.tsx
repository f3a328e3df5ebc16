import { useQuery } from "@tanstack/react-query";
import { HeartPulse, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { incidentsQuery } from "../api/queries";
import { Button, IconButton } from "../design/Button";
import { count } from "../design/wording";
import { openDialog } from "../dialogs/store";
import { showFailure } from "../toasts/show";
import { unseenOf } from "./incidents";
import { tellOf } from "./telling";

const open = () => openDialog({ kind: "health" });

/** The status bar's part: the way to Health, which is marked while an incident is unseen. */
export function HealthStatus() {
  const { data, error } = useQuery(incidentsQuery);
  useEffect(() => data && tellOf(data), [data]);
  useEffect(() => {
    if (error && error.kind !== "disconnected") showFailure("Could not list incidents", error);
  }, [error]);
  const unseen = unseenOf(data ?? []).length;
  if (unseen === 0) {
    return <IconButton label="Health" icon={HeartPulse} command="health.show" onClick={open} />;
  }
  return (
    <Button variant="quiet" data-alarm title="Show Health" onClick={open}>
      <TriangleAlert />
      {count(unseen, "incident")}
    </Button>
  );
}
