import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { LandingMethod, Task } from "../api/generated";
import { Choice } from "../design/Form";
import { ErrorNotice } from "../design/Notice";
import { useSettingsOn } from "../machines/settings";
import { Approval } from "../scripts/Approval";
import { scriptOf } from "../scripts/kinds";
import { scriptsQuery } from "../scripts/queries";
import { useRestorableSpan } from "../tasks/closing";
import { Segments } from "../usage/Segments";
import { METHODS } from "./methods";

interface Choices {
  method: LandingMethod;
  check: boolean;
  close: boolean;
}

/** What both landing dialogs ask. The check is that of `task`. */
export function useOptions(task: Task) {
  const method = useSettingsOn(task.machine, (settings) => settings.tasks.landing);
  const [chosen, setChosen] = useState<Partial<Choices>>({});
  const choices = { method, check: true, close: false, ...chosen };
  const { data: scripts, error: unread } = useQuery(scriptsQuery({ task: task.id }));
  const check = scriptOf(scripts, "check");
  return {
    choices,
    choose: (change: Partial<Choices>) => setChosen({ ...chosen, ...change }),
    machine: task.machine,
    scripts,
    unread,
    check,
    awaitsApproval: choices.check && check?.is_approved === false,
    request: { method: choices.method, skip_checks: !choices.check },
  };
}

type Options = ReturnType<typeof useOptions>;

export function MethodField({ choices, choose }: Options) {
  return (
    <div className="actions">
      <Segments
        label="Method"
        options={METHODS}
        value={choices.method}
        onChange={(method) => choose({ method })}
      />
      <span className="hint">{METHODS.find(({ value }) => value === choices.method)?.hint}</span>
    </div>
  );
}

export function Switches({ choices, choose, scripts, unread, check, machine }: Options) {
  const span = useRestorableSpan(machine);
  return (
    <>
      {unread && <ErrorNotice tone="warning" title="Its scripts cannot be read" error={unread} />}
      {check && (
        <Choice
          type="checkbox"
          label="Run the checks first"
          hint="On the merged result. If they fail, nothing lands."
          checked={choices.check}
          onChange={(event) => choose({ check: event.target.checked })}
        />
      )}
      {choices.check && <Approval scripts={scripts} only="check" />}
      <Choice
        type="checkbox"
        label="Close after landing"
        hint={`Stops its sessions and removes its worktree, which can be restored ${span}.`}
        checked={choices.close}
        onChange={(event) => choose({ close: event.target.checked })}
      />
    </>
  );
}
