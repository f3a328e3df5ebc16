import { useQuery } from "@tanstack/react-query";
import { CircleArrowDown, RotateCw, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { Button } from "../design/Button";
import { openDialog } from "../dialogs/store";
import { useLayout } from "../layout/store";
import { useSettings } from "../settings/current";
import { showFailure } from "../toasts/show";
import { checkDaily } from "./daily";
import { aboutQuery, useIfNewer } from "./releases";
import { useStanding } from "./store";

const ITEMS = {
  available: { Icon: CircleArrowDown, text: "Update available" },
  installing: { Icon: CircleArrowDown, text: "Updating…" },
  "install-failed": { Icon: TriangleAlert, text: "Update failed" },
  installed: { Icon: RotateCw, text: "Restart to update" },
};

function checkQuietly(): void {
  import("./actions")
    .then(({ check }) => check())
    .catch((error: unknown) => showFailure("Could not check for updates", error));
}

/** The status bar's part, which is there only while an update waits or is under way. */
export function UpdateStatus() {
  const hasSource = Boolean(useQuery(aboutQuery).data?.updates_from);
  const isDaily = useSettings(({ updates }) => updates.check_daily) && hasSource;
  useEffect(() => (isDaily ? checkDaily(checkQuietly) : undefined), [isDaily]);
  const found = useIfNewer(useLayout(({ releaseFound }) => releaseFound));
  const { step } = useStanding();
  const isBegun = step === "installing" || step === "install-failed" || step === "installed";
  if (!isBegun && !(isDaily && found)) return null;
  const { Icon, text } = ITEMS[isBegun ? step : "available"];
  return (
    <Button
      variant="quiet"
      data-alarm={step === "install-failed" || undefined}
      onClick={() => openDialog({ kind: "updates" })}
    >
      <Icon />
      {text}
    </Button>
  );
}
