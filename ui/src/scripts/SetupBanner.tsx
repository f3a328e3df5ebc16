import { X } from "lucide-react";
import { useState } from "react";
import type { Setup, Task } from "../api/generated";
import { Button, IconButton } from "../design/Button";
import { Notice } from "../design/Notice";
import { focusPane } from "../workspace/focus";
import { runScript, startAgentAnyway } from "./actions";

const MOST_DISMISSED = 100;

export function SetupBanner({ task }: { task: Task }) {
  const [dismissed, setDismissed] = useState<string[]>([]);
  const { setup } = task;
  const wording = setup && describe(setup);
  const key = setup?.session ?? task.id;
  if (!wording || dismissed.includes(key)) return null;
  const dismiss = () => {
    setDismissed([key, ...dismissed].slice(0, MOST_DISMISSED));
    focusPane();
  };
  return (
    <Notice banner {...wording}>
      {setup.state !== "running" && (
        <Button onClick={() => void runScript(task, "setup")}>
          {setup.state === "failed" ? "Run again" : "Review and run"}
        </Button>
      )}
      {setup.agent_waits ? (
        <Button onClick={() => void startAgentAnyway(task)}>Start the agent anyway</Button>
      ) : (
        <IconButton label="Dismiss" icon={X} onClick={dismiss} />
      )}
    </Notice>
  );
}

function describe({ state, agent_waits }: Setup) {
  switch (state) {
    case "running":
      if (!agent_waits) return undefined;
      return {
        tone: "pending" as const,
        title: "Setting up",
        lines: ["The agent starts when the setup script has succeeded."],
      };
    case "failed":
      return {
        title: "The setup failed",
        lines: [`${agent_waits ? "The agent has not started. " : ""}Its tab has the output.`],
      };
    case "unapproved":
      return {
        tone: "warning" as const,
        title: "The setup has not run",
        lines: ["The repository's setup script was not approved when this task started."],
      };
    case "succeeded":
      return undefined;
  }
}
