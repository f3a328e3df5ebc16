import { useMutation } from "@tanstack/react-query";
import { ShieldAlert } from "lucide-react";
import { useRef } from "react";
import type { ScriptKind, Scripts } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { approveScripts } from "./actions";
import { unapprovedOf } from "./kinds";
import { ScriptList } from "./ScriptList";

interface Props {
  scripts: Scripts | undefined;
  only?: ScriptKind;
}

/** Within another dialog: the scripts that it would run, if they are not approved. */
export function Approval({ scripts, only }: Props) {
  const section = useRef<HTMLElement>(null);
  const unapproved = unapprovedOf(scripts, only);
  const approve = useMutation({
    mutationFn: (project: string) => approveScripts(project, unapproved),
    // The button is about to go, and would take the focus with it.
    onMutate: () =>
      section.current?.closest("form")?.querySelector<HTMLElement>("[data-default]")?.focus(),
  });
  if (!scripts || unapproved.length === 0) return null;
  const several = unapproved.length > 1;
  return (
    <section className="approval" aria-label="Unapproved scripts" ref={section}>
      <p className="script-heading">
        <ShieldAlert />
        The repository's {several ? "scripts run" : "script runs"} only once you approve{" "}
        {several ? "them" : "it"}.
      </p>
      <ScriptList scripts={unapproved} />
      {approve.error && <ErrorNotice error={approve.error} />}
      <Button disabled={approve.isPending} onClick={() => approve.mutate(scripts.project)}>
        {several ? "Approve these scripts" : "Approve this script"}
      </Button>
    </section>
  );
}
