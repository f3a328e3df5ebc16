import { Power, Unplug } from "lucide-react";
import type { ApiError } from "../api/generated";
import { refresh } from "../api/queries";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { Page } from "../workspace/Page";
import { reconnect, useLink } from "./store";

/** Fills the window while there is no workspace to show. */
export function LinkScreen({ listError }: { listError: ApiError | null }) {
  const link = useLink();
  if (link.state === "stopped") return <Stopped />;
  if (link.state === "failed") {
    return <Failed title="Berth could not start" error={link.error} retry={reconnect} />;
  }
  if (link.state === "connected" && listError && listError.kind !== "disconnected") {
    return (
      <Failed title="Could not load your work" error={listError} retry={() => void refresh()} />
    );
  }
  return (
    <div className="page">
      <output className="after-a-moment centred muted">Starting Berth…</output>
    </div>
  );
}

function Stopped() {
  return (
    <Page
      mark={<Power />}
      title="Berth is stopped"
      lead="It was shut down, along with its sessions. Your tasks and worktrees are as you left them."
    >
      <div className="actions">
        <Button variant="primary" data-default onClick={reconnect}>
          Start Berth
        </Button>
      </div>
    </Page>
  );
}

function Failed({ title, error, retry }: { title: string; error: ApiError; retry: () => void }) {
  return (
    <Page mark={<Unplug />} title={title}>
      <ErrorNotice error={error} />
      <div className="actions">
        <Button variant="primary" data-default onClick={retry}>
          Try again
        </Button>
      </div>
    </Page>
  );
}
