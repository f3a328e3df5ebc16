import { Component, type ReactNode } from "react";
import { toApiError } from "../api/errors";
import type { ApiError } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { Page } from "../workspace/Page";

/** A bug in drawing leaves a way back, and not a blank window. */
export class CrashBoundary extends Component<{ children: ReactNode }, { error?: ApiError }> {
  override state: { error?: ApiError } = {};

  static getDerivedStateFromError(thrown: unknown) {
    return { error: toApiError(thrown) };
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <main className="floor">
        <Page title="The window hit a bug" lead="Your sessions are still running.">
          <ErrorNotice error={this.state.error} />
          <div className="actions">
            <Button variant="primary" data-default onClick={() => location.reload()}>
              Reload the window
            </Button>
          </div>
        </Page>
      </main>
    );
  }
}
