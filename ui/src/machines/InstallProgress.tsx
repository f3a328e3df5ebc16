import { Meter } from "../design/Meter";
import { byteSize } from "../design/wording";

export function InstallProgress({ sent, total }: { sent: number; total: number }) {
  const share = total > 0 ? sent / total : 0;
  return (
    <div
      className="install-progress"
      role="progressbar"
      aria-label="Installing"
      aria-valuenow={total > 0 ? Math.floor(share * 100) : undefined}
    >
      <Meter share={share} />
      <span className="hint">{describe(sent, total)}</span>
    </div>
  );
}

function describe(sent: number, total: number): string {
  if (total === 0) return "Getting the programs…";
  return sent < total ? `Sent ${byteSize(sent)} of ${byteSize(total)}` : "Checking and starting…";
}
