import type { ApiError } from "../api/generated";
import { refresh } from "../api/queries";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { SettingsNotices } from "../settings/SettingsNotices";
import { reconnect, useLink } from "./store";

/** Trouble with the core that leaves the terminals working. */
export function Banners({ listError }: { listError: ApiError | null }) {
  const link = useLink();
  if (link.state === "failed") {
    return (
      <ErrorNotice
        banner
        title="Lost the connection to Berth's core, and trying again"
        error={link.error}
      >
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
      <SettingsNotices dismissible />
    </>
  );
}
