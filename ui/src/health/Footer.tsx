import { useMutation } from "@tanstack/react-query";
import { FileDown } from "lucide-react";
import { call } from "../api/call";
import type { Health } from "../api/generated";
import { Button } from "../design/Button";
import { CopyButton } from "../design/CopyButton";
import { ErrorNotice } from "../design/Notice";
import { clockTime } from "../design/time";
import { fullPath } from "../machines/standing";
import { DIAGNOSTICS_FAILED, DIAGNOSTICS_HOLD } from "./diagnostics";
import { useHealthMachine } from "./machine";

export function Footer({ health }: { health: Health | undefined }) {
  const machine = useHealthMachine();
  const save = useMutation({ mutationFn: () => call("health.save_diagnostics", {}, machine) });
  const since = health && clockTime(health.started_at, health.measured_at);
  return (
    <>
      {save.error && <ErrorNotice banner title={DIAGNOSTICS_FAILED} error={save.error} />}
      <footer className="health-footer">
        <output className="grow hint selectable">
          {save.data ? (
            <>
              Saved as <code>{fullPath(save.data, machine)}</code>
              <br />
              {DIAGNOSTICS_HOLD}
            </>
          ) : (
            health && `Berth ${health.release}, running since ${since}`
          )}
        </output>
        {save.data && <CopyButton label="Copy the file's path" text={save.data} />}
        <Button
          title={`A file for a bug report. ${DIAGNOSTICS_HOLD}`}
          disabled={save.isPending}
          onClick={() => save.mutate()}
        >
          <FileDown />
          Save diagnostics
        </Button>
      </footer>
    </>
  );
}
