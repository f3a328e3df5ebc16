import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { Dialog } from "../dialogs/Dialog";
import { aboutQuery } from "./releases";

const Updates = lazy(async () => ({ default: (await import("./Updates")).Updates }));

/** Takes the keyboard at once, while its content loads. */
export function UpdatesDialog() {
  const { data, error } = useQuery(aboutQuery);
  return (
    <Dialog title="Updates" description={data && `This is Berth ${data.release}.`} error={error}>
      <Suspense>{data && <Updates source={data.updates_from} />}</Suspense>
    </Dialog>
  );
}
