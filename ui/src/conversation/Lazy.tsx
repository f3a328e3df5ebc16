// Start-up does not pay for Agent view. It is not under Suspense, which holds what it shows for 0.3 s.

import { useEffect } from "react";
import { create } from "zustand";
import type { Session } from "../api/generated";
import { showFailure } from "../toasts/show";

const useLoaded = create<Partial<typeof import("./AgentView")>>(() => ({}));

function useViews() {
  useEffect(() => {
    if (useLoaded.getState().AgentView) return;
    import("./AgentView").then(useLoaded.setState, (error: unknown) =>
      showFailure("Could not load Agent view", error),
    );
  }, []);
  return useLoaded();
}

export function LazyAgentView(props: { session: Session; focused: boolean }) {
  const { AgentView } = useViews();
  return AgentView ? <AgentView {...props} /> : <div className="grow" />;
}

export function LazyAgentTranscript({ session }: { session: Session }) {
  const { AgentTranscript } = useViews();
  return AgentTranscript && <AgentTranscript session={session} />;
}
