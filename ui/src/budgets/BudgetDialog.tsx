import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Budget } from "../api/generated";
import { Button } from "../design/Button";
import { TextField } from "../design/Form";
import { Dialog } from "../dialogs/Dialog";
import { useSubmit } from "../dialogs/useSubmit";
import { emptyLimitText, setLimit, useDefaultLimit } from "./limits";
import { Meter } from "./Meter";
import { budgetsQuery } from "./queries";
import { OVERSHOOT, ownLimitText, SPANS, titleOf, usedText } from "./standing";

export function BudgetDialog({ scope, id, machine }: Pick<Budget, "scope" | "id" | "machine">) {
  // The list may be older than a task that was made a moment ago.
  const { data, error, isFetching } = useQuery({ ...budgetsQuery, refetchOnMount: "always" });
  const budget = data?.find(
    (each) => each.scope === scope && each.id === id && (id !== null || each.machine === machine),
  );
  if (budget) return <LimitForm budget={budget} />;
  const gone = isFetching || error ? undefined : `This ${scope} is no longer open.`;
  return <Dialog title="Budget" description={gone} error={error} />;
}

function LimitForm({ budget }: { budget: Budget }) {
  const { scope } = budget;
  const own = ownLimitText(budget);
  const usual = useDefaultLimit(budget);
  const [text, setText] = useState(own);
  const { pending, error, submit } = useSubmit("Could not set the budget");
  const save = (typed: string) => submit(() => setLimit(budget, typed));
  return (
    <Dialog
      title={titleOf(budget)}
      description={`Spent ${SPANS[scope]}: ${usedText(budget)}`}
      error={error}
      submit={{ label: "Set limit", run: () => save(text), disabled: pending }}
      aside={
        own && (
          <Button disabled={pending} onClick={() => save("")}>
            {usual === null ? "Remove limit" : "Use the default"}
          </Button>
        )
      }
    >
      <Meter budget={budget} />
      <TextField
        label="Limit, in US dollars"
        placeholder={emptyLimitText(usual)}
        data-default
        aria-invalid={error !== null}
        value={text}
        onChange={setText}
      />
      <p className="hint">{OVERSHOOT}</p>
    </Dialog>
  );
}
