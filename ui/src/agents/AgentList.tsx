import "./agents.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { call } from "../api/call";
import type { Agent } from "../api/generated";
import { agentsQuery, refresh } from "../api/queries";
import { Button } from "../design/Button";
import { CopyButton } from "../design/CopyButton";
import { ErrorNotice } from "../design/Notice";
import { Prose } from "../design/Prose";
import { StatusMark } from "../design/Status";
import { sentence } from "../design/wording";
import { providerAdvice } from "../machines/settings";
import { ADD_PROVIDER, openProviders } from "../providers/open";
import {
  AVAILABILITY,
  BUILT_IN,
  hasNoAgent,
  LAUNCH_ONLY,
  LAUNCH_ONLY_MEANS,
  SHELL,
} from "./availability";
import { AGENT_VIEW } from "./views";

/** Which agents are installed, and how to install the others. */
export function AgentList({ machine }: { machine?: string }) {
  const { data, error } = useQuery(agentsQuery(machine));
  const check = useMutation({
    mutationFn: () => call("environment.refresh", {}, machine),
    onSuccess: () => refresh(["agents", "environment"]),
  });
  const failure = check.error ?? error;
  const shellError = data?.login_shell.error;
  return (
    <section className="page-section" aria-label="Agents">
      <div className="actions">
        <h2 className="grow">Agents on {machine ?? "this machine"}</h2>
        <Button variant="quiet" disabled={check.isPending} onClick={() => check.mutate()}>
          <RefreshCw />
          {check.isPending ? "Checking…" : "Check again"}
        </Button>
      </div>
      {failure && <ErrorNotice error={failure} />}
      {shellError && <ErrorNotice tone="warning" error={shellError} />}
      {data && (
        <ul className="card">
          {inOrder(data.agents).map((agent) => (
            <AgentRow
              key={agent.name}
              agent={agent}
              machine={machine}
              explained={shellError?.message}
            />
          ))}
        </ul>
      )}
      {!data && !error && (
        <output className="card agents-loading muted">Asking your login shell…</output>
      )}
    </section>
  );
}

/** With nothing installed, the agent that needs no installing comes first. */
function inOrder(agents: Agent[]): Agent[] {
  const listed = agents.filter(({ name }) => name !== SHELL);
  const own = listed.filter(({ name }) => name === BUILT_IN);
  const others = listed.filter(({ name }) => name !== BUILT_IN);
  return hasNoAgent(others) ? [...own, ...others] : listed;
}

interface RowProps {
  agent: Agent;
  machine: string | undefined;
  /** An error that is already on show above the list. */
  explained: string | undefined;
}

function AgentRow({ agent, machine, explained }: RowProps) {
  const { label, availability, install, agent_view } = agent;
  const viewInstall = agent_view?.availability.state === "not_installed" && agent_view.install;
  const { tone, word } = AVAILABILITY[availability.state];
  return (
    <li className="card-row agent-row" aria-label={label} data-state={availability.state}>
      <StatusMark tone={tone} />
      <div className="grow">
        <div className="agent-name">
          {label}
          {agent.launch_only && (
            <span className="agent-tag" title={LAUNCH_ONLY_MEANS}>
              {LAUNCH_ONLY}
            </span>
          )}
        </div>
        {availability.state === "needs_provider" && (
          <p className="hint">
            Built in. It needs an API key, or a model server of your own.
            {machine && <Prose text={` ${providerAdvice(machine)}`} />}
          </p>
        )}
        {availability.state === "installed" &&
          (agent.name === BUILT_IN ? (
            <p className="hint">Built in</p>
          ) : (
            <Detail text={availability.path} />
          ))}
        {availability.state === "not_installed" && install && <Detail text={install} />}
        {availability.state === "installed" && viewInstall && (
          <p className="hint selectable">
            For {AGENT_VIEW}: <code>{viewInstall}</code>
          </p>
        )}
        {availability.state === "unknown" && availability.error.message !== explained && (
          <p className="hint selectable">{sentence(availability.error.message)}</p>
        )}
      </div>
      {availability.state === "not_installed" && install && (
        <CopyButton label={`Copy the command that installs ${label}`} text={install} />
      )}
      {availability.state === "needs_provider" && !machine ? (
        <Button onClick={openProviders}>{ADD_PROVIDER}</Button>
      ) : (
        <span className="agent-state hint">{word}</span>
      )}
    </li>
  );
}

function Detail({ text }: { text: string }) {
  return (
    <code className="agent-detail truncate selectable" title={text}>
      {text}
    </code>
  );
}
