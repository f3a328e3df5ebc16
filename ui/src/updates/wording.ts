import type { UpdateProgress } from "../api/generated";
import { ON_WINDOWS } from "../app/platform";
import { spell } from "../design/unseen";
import { byteSize } from "../design/wording";
import type { Update } from "./store";

const MOST_NOTES = 20_000;

/** A headline, and a line under it. `source` is the host that is asked, if there is one. */
export function describe(update: Update, source: string | null): [string, string] {
  if (update.step === "installed") {
    return [`Berth ${update.release} is installed`, "Agents keep running through a restart."];
  }
  if (!source) {
    return [
      "This build does not update itself",
      "Update it the way you installed it, as with your package manager. Agents keep running.",
    ];
  }
  switch (update.step) {
    case "unasked":
    case "checking":
      return ["Checking for updates…", `Asking ${source}.`];
    case "current":
      return ["Berth is up to date", `${source} has no newer release.`];
    case "check-failed":
      return ["Could not check for updates", `Berth asked ${source}.`];
    case "available":
      return [
        `Berth ${update.found.release} is available`,
        ON_WINDOWS ? "The window restarts. Agents keep running." : "Installing it stops no agent.",
      ];
    case "installing":
      return describeProgress(update.found.release, update.progress);
    case "install-failed":
      return [`Berth ${update.found.release} was not installed`, "Your agents are not affected."];
  }
}

function describeProgress(release: string, progress: UpdateProgress): [string, string] {
  if (progress.type === "installing") {
    return [`Installing Berth ${release}…`, "The system may ask for your password."];
  }
  const { bytes, total } = progress;
  const amount = total ? `${byteSize(bytes)} of ${byteSize(total)}` : byteSize(bytes);
  return [`Downloading Berth ${release}…`, amount];
}

/** No signature covers a release's notes, so they are bounded and can hide nothing. */
export function shownNotes(notes: string | null): string {
  const text = notes?.trim() ?? "";
  const bounded = text.length > MOST_NOTES ? `${text.slice(0, MOST_NOTES)}…` : text;
  return bounded.split(/\r?\n/).map(spell).join("\n");
}
