import "./environment.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../api/call";
import type { Session } from "../api/generated";
import { environmentQuery } from "../api/queries";
import { Choice, TextField } from "../design/Form";
import { ErrorNotice } from "../design/Notice";
import { count } from "../design/wording";
import { Dialog } from "../dialogs/Dialog";
import { useSubmit } from "../dialogs/useSubmit";
import { MachineField } from "../machines/MachinePicker";
import { askToRestart } from "../sessions/actions";
import { showToast } from "../toasts/show";

async function allow(
  names: string[],
  machine: string | undefined,
  session?: Session,
): Promise<void> {
  await call("environment.allow", { names }, machine);
  showToast({
    title: `Allowed ${count(names.length, "variable")}`,
    lines: ["This applies to sessions that start or restart from now on."],
    action: session && { label: `Restart ${session.name}`, run: () => askToRestart(session) },
  });
}

interface Props {
  session: Session | undefined;
  /** The machine to begin with, if there is no session. */
  initial: string | undefined;
}

/** The names that `session` was not given, or without one, that a new session would not be. */
export function EnvironmentDialog({ session: inFront, initial }: Props) {
  const [machine, setMachine] = useState(inFront ? inFront.machine : initial);
  const session = inFront?.machine === machine ? inFront : undefined;
  const { data, error: readError } = useQuery(
    environmentQuery(session?.agent ?? undefined, machine),
  );
  const [chosen, setChosen] = useState<string[]>([]);
  const [filter, setFilter] = useState("");
  const { pending, error, submit } = useSubmit("Could not allow the variables");
  const withheld = session?.withheld ?? data?.withheld;
  const toggle = (name: string) =>
    setChosen(chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name]);
  const switchTo = (other: string | undefined) => {
    setMachine(other);
    setChosen([]);
  };
  return (
    <Dialog
      wide
      title="Withheld variables"
      description={`Berth passes on only the environment variables that are allowed. ${
        session ? `“${session.name}” was started` : "New sessions start"
      } without these.`}
      error={error ?? readError}
      aside={<span className="hint">Applies when a session starts or restarts.</span>}
      submit={{
        label: chosen.length > 0 ? `Allow ${count(chosen.length, "variable")}` : "Allow",
        run: () => submit(() => allow(chosen, machine, session)),
        disabled: pending || chosen.length === 0,
      }}
    >
      <MachineField machine={machine} onChange={switchTo} />
      {data?.login_shell.error && <ErrorNotice tone="warning" error={data.login_shell.error} />}
      <TextField label="Filter" data-default value={filter} onChange={setFilter} />
      {(withheld || !readError) && (
        <Names {...{ withheld, filter, chosen, toggle }} passed={data?.passed ?? []} />
      )}
    </Dialog>
  );
}

interface NamesProps {
  withheld: string[] | undefined;
  /** What a new session would get. */
  passed: string[];
  filter: string;
  chosen: string[];
  toggle: (name: string) => void;
}

function Names({ withheld, passed, filter, chosen, toggle }: NamesProps) {
  if (!withheld) return <output className="variables empty">Asking your login shell…</output>;
  const names = withheld.filter((name) => name.toLowerCase().includes(filter.trim().toLowerCase()));
  if (names.length === 0) {
    const why = withheld.length === 0 ? "Nothing is withheld." : "No withheld name matches.";
    return <output className="variables empty">{why}</output>;
  }
  return (
    <ul className="variables" aria-label="Withheld variables">
      {names.map((name) => (
        <li key={name}>
          <Choice
            type="checkbox"
            aria-label={name}
            label={<code>{name}</code>}
            hint={passed.includes(name) ? "Allowed; restart to apply" : undefined}
            disabled={passed.includes(name)}
            checked={passed.includes(name) || chosen.includes(name)}
            onChange={() => toggle(name)}
          />
        </li>
      ))}
    </ul>
  );
}
