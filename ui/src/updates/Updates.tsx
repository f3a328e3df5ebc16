import "./updates.css";
import { CircleAlert, CircleArrowDown, CircleCheck, Package, RefreshCw } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import type { UpdateProgress } from "../api/generated";
import { Button } from "../design/Button";
import { Switch } from "../design/Form";
import { Meter } from "../design/Meter";
import { ErrorNotice } from "../design/Notice";
import { useSubmit } from "../dialogs/useSubmit";
import { changeSetting, useSettings } from "../settings/current";
import { useChange } from "../settings/useChange";
import { check, install, installAgain, restart } from "./actions";
import { type Update, useStanding } from "./store";
import { describe, shownNotes } from "./wording";

const ICONS = {
  unasked: RefreshCw,
  checking: RefreshCw,
  current: CircleCheck,
  "check-failed": CircleAlert,
  available: CircleArrowDown,
  installing: CircleArrowDown,
  "install-failed": CircleAlert,
  installed: CircleCheck,
};

/** `source` is the host that is asked, in a build that has one. */
export function Updates({ source }: { source: string | null }) {
  const update = useStanding();
  const restarting = useSubmit("Could not restart the window");
  const onOpen = useEffectEvent(() => {
    // An install that failed behind a closed dialog has yet to say why.
    if (source && update.step !== "installed" && update.step !== "install-failed") void check();
  });
  useEffect(() => onOpen(), []);

  const isOff = !source && update.step !== "installed";
  const Icon = isOff ? Package : ICONS[update.step];
  const [headline, detail] = describe(update, source);
  const { label, run, isOffer } = nextStep(update, () => restarting.submit(restart));
  const error = "error" in update ? update.error : restarting.error;
  return (
    <>
      <div className="card">
        <div className="update" data-step={update.step}>
          <Icon />
          <div className="grow">
            <strong role="status">{headline}</strong>
            <p className="hint">{detail}</p>
          </div>
          {!isOff && (
            <Button
              variant={isOffer ? "primary" : "plain"}
              disabled={!run || restarting.pending}
              onClick={run}
              autoFocus={update.step === "installed"}
            >
              {label}
            </Button>
          )}
          {update.step === "installing" && <Meter share={shareOf(update.progress)} />}
          {error && <ErrorNotice error={error} />}
        </div>
        {"found" in update && <Notes text={shownNotes(update.found.notes)} />}
      </div>
      {source && <DailySwitch source={source} />}
    </>
  );
}

interface Step {
  label: string;
  /** Without it, the step is under way. */
  run?: () => void;
  isOffer?: boolean;
}

/** One button serves every step, so that it keeps the focus from one to the next. */
function nextStep(update: Update, onRestart: () => void): Step {
  switch (update.step) {
    case "unasked":
    case "checking":
      return { label: "Check again" };
    case "current":
      return { label: "Check again", run: () => void check() };
    case "check-failed":
      return { label: "Try again", run: () => void check() };
    case "available":
      return { label: "Install", run: () => void install(update.found), isOffer: true };
    case "installing":
      return { label: "Install", isOffer: true };
    case "install-failed":
      return { label: "Try again", run: () => void installAgain(update.found) };
    case "installed":
      return { label: "Restart the window", run: onRestart, isOffer: true };
  }
}

function shareOf(progress: UpdateProgress): number {
  if (progress.type === "installing") return 1;
  return progress.total ? progress.bytes / progress.total : 0;
}

function Notes({ text }: { text: string }) {
  if (!text) return null;
  return (
    <section className="update-notes selectable" aria-label="Release notes" tabIndex={0}>
      {text}
    </section>
  );
}

function DailySwitch({ source }: { source: string }) {
  const label = "Check for updates daily";
  const isOn = useSettings(({ updates }) => updates.check_daily);
  const { error, attempt } = useChange(label);
  const turn = (on: boolean) => void attempt(() => changeSetting(["updates", "check_daily"], on));
  return (
    <>
      <div className="update-daily">
        <div className="grow">
          {label}
          <p className="hint">Asks {source}, and installs nothing by itself.</p>
        </div>
        <Switch label={label} checked={isOn} onChange={turn} />
      </div>
      {error && <ErrorNotice error={error} />}
    </>
  );
}
