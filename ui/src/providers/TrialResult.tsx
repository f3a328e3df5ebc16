import type { ProviderTest } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { StatusMark } from "../design/Status";
import { count } from "../design/wording";
import type { Trial } from "./useTrial";

interface Props {
  trial: Trial;
  variable: string | undefined;
  onTest: () => void;
}

export function TrialResult({ trial, variable, onTest }: Props) {
  return (
    <>
      <div className="provider-trial">
        <Button onClick={onTest}>Test</Button>
        {trial.state === "asking" && <StatusMark tone="working" />}
        {trial.state === "answered" && <StatusMark tone="done" />}
        <output className="hint grow">{describe(trial, variable)}</output>
      </div>
      {trial.state === "failed" && <ErrorNotice error={trial.error} />}
    </>
  );
}

function describe(trial: Trial, variable: string | undefined): string {
  if (trial.state === "asking") return "Asking the server…";
  if (trial.state !== "answered") return "Asks the server for its models. It costs no tokens.";
  const { found } = trial;
  return `It answered, with ${keyOf(found, variable)}, and offers ${count(found.offered.length, "model")}.`;
}

function keyOf({ key_source }: ProviderTest, variable = "the environment"): string {
  const keys = {
    given: "the key that you pasted",
    environment: `the key in ${variable}`,
    keychain: "the key in the keychain",
  };
  return key_source ? keys[key_source] : "no key";
}
