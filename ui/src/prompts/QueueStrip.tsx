import { useQuery } from "@tanstack/react-query";
import { CircleSlash, ListOrdered } from "lucide-react";
import { Note } from "../activity/Note";
import type { Session } from "../api/generated";
import { promptsQuery } from "../api/queries";
import { openDialog } from "../dialogs/store";
import { summarise } from "./queue";

export function QueueStrip({ session }: { session: Session }) {
  const { data = [] } = useQuery(promptsQuery(session.id));
  const summary = summarise(session.activity, data);
  if (!summary) return null;
  const icon = summary.warns ? CircleSlash : ListOrdered;
  return <Note icon={icon} onClick={() => openDialog({ kind: "queue", session })} {...summary} />;
}
