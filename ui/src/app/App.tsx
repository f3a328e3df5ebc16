import { Tooltip } from "@base-ui/react/tooltip";
import { QueryClientProvider } from "@tanstack/react-query";
import { queryClient } from "../api/queries";
import { Dialogs } from "../dialogs/Dialogs";
import { Banners } from "../link/Banners";
import { LinkScreen } from "../link/LinkScreen";
import { useLink } from "../link/store";
import { Toasts } from "../toasts/Toasts";
import { useFacts } from "../workspace/current";
import { Workspace } from "../workspace/Workspace";
import { CrashBoundary } from "./CrashBoundary";
import { useReady } from "./start";

export function App() {
  return (
    <CrashBoundary>
      <QueryClientProvider client={queryClient}>
        <Tooltip.Provider delay={500}>
          <Screen />
          <Toasts />
        </Tooltip.Provider>
      </QueryClientProvider>
    </CrashBoundary>
  );
}

/** Terminals need no core, so once shown, the workspace stays unless the user stopped Berth. */
function Screen() {
  const ready = useReady();
  const stopped = useLink((link) => link.state === "stopped");
  const { facts, error } = useFacts();
  if (!ready || !facts || stopped)
    return (
      <main className="floor">
        <LinkScreen listError={error} />
      </main>
    );
  return (
    <>
      <Workspace facts={facts} banners={<Banners listError={error} />} />
      <Dialogs facts={facts} />
    </>
  );
}
