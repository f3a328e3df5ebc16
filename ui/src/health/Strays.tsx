import { useMutation } from "@tanstack/react-query";
import { Ghost } from "lucide-react";
import { call } from "../api/call";
import type { Stray } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice, Notice } from "../design/Notice";
import { byteSize } from "../design/wording";
import { describeStop } from "../sessions/status";
import { currentFacts } from "../workspace/current";
import { titleOf } from "../workspace/place";
import { useHealthMachine } from "./machine";
import { measureAgain } from "./queries";
import { Rows, Section } from "./Section";

export function Strays({ strays }: { strays: Stray[] }) {
  const machine = useHealthMachine();
  const end = useMutation({
    mutationFn: ({ pid }: Stray) => call("health.end_stray", { pid }, machine),
    onSettled: measureAgain,
  });
  const remains = end.data ? describeStop(end.data) : [];
  return (
    <Section title="Stray processes">
      {end.error && <ErrorNotice title={`Could not end ${end.variables.name}`} error={end.error} />}
      {remains.length > 0 && <Notice tone="warning" lines={remains} />}
      <Rows items={strays} empty="No process has outlived its session.">
        {(stray) => (
          <div key={stray.pid} className="health-row stray">
            <Ghost data-tone={stray.is_shared ? undefined : "warning"} />
            <div className="grow selectable">
              <strong>{stray.name}</strong>
              <p className="hint">{describe(stray)}</p>
            </div>
            <Button
              aria-label={`End ${stray.name}`}
              disabled={end.isPending}
              // The next row moves up under the second click of two.
              onClick={({ detail }) => detail < 2 && end.mutate(stray)}
            >
              End
            </Button>
          </div>
        )}
      </Rows>
    </Section>
  );
}

function describe({ pid, memory, session, is_shared }: Stray): string {
  const facts = currentFacts();
  const open = facts?.sessions.find(({ id }) => id === session);
  const from = facts && open ? titleOf(open, facts) : `session ${session}`;
  const parts = [`Process ${pid}`, byteSize(memory), `Left by ${from}`];
  return [...parts, ...(is_shared ? ["Spared, as others may share it"] : [])].join(" · ");
}
