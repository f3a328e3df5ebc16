import { useQuery } from "@tanstack/react-query";
import type { ApiError } from "../api/generated";
import { refresh, STALE_AFTER, statusQuery } from "../api/queries";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { reconnect, useLink } from "./store";

/** Trouble with the core that leaves the terminals working. */
export function Banners({ listError }: { listError: ApiError | null }) {
  const link = useLink();
  const settingsError = useQuery(statusQuery).data?.settings_error;
  if (link.state === "failed") {
    return (
      <ErrorNotice banner title="Lost the connection to Berth's core" error={link.error}>
        <Button onClick={reconnect}>Reconnect</Button>
      </ErrorNotice>
    );
  }
  return (
    <>
      {listError && listError.kind !== "disconnected" && (
        <ErrorNotice banner title="What you see may be out of date" error={listError}>
          <Button onClick={() => void refresh()}>Try again</Button>
        </ErrorNotice>
      )}
      {settingsError && (
        <ErrorNotice
          banner
          tone="warning"
          title="Nothing new can start until the settings are fixed"
          error={settingsError}
        >
          <Button onClick={() => void refresh(STALE_AFTER.settings_changed)}>Check again</Button>
        </ErrorNotice>
      )}
    </>
  );
}
