import "../projects/projects.css";
import { useMutation } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { FolderOpen } from "lucide-react";
import type { InstallSource, Machine, Offer } from "../api/generated";
import { Button } from "../design/Button";
import { TextField } from "../design/Form";
import { spell } from "../design/unseen";
import { Dialog } from "../dialogs/Dialog";
import { showFailure } from "../toasts/show";
import { sourceOf } from "./details";
import type { Install } from "./useInstall";

interface Props {
  machine: Machine;
  offer: Offer;
  install: Install;
}

/** Asks for consent to put Berth on a machine: what, where and from which source. */
export function InstallDialog({ machine, offer, install }: Props) {
  const isUpgrade = machine.state === "connected";
  const label = isUpgrade ? "Upgrade" : "Install";
  const source = sourceOf(offer.source, install.tarball.trim());
  const replaced = isUpgrade ? `, in place of ${machine.release}` : "";
  return (
    <Dialog
      wide
      title={`${label} Berth on ${machine.name}?`}
      description={`It is sent over this connection, checked by its checksum, and needs no root.${isUpgrade ? " No session is stopped." : ""}`}
      error={install.error}
      cancelLabel={install.isPending && "Close"}
      submit={{ label, run: install.start, disabled: install.isPending || !source }}
    >
      {/* The keyboard starts here, where a second Enter installs nothing. */}
      <dl
        className="card machine-body install-facts"
        tabIndex={-1}
        data-default={offer.source.kind !== "missing" || undefined}
      >
        <Fact name="What" value={`Berth ${offer.release} for ${offer.platform}${replaced}`} />
        <Fact name="Where" value={offer.folder} />
        <Fact name="From" value={source ?? "A tarball that you choose"} />
      </dl>
      <TarballField source={offer.source} install={install} />
    </Dialog>
  );
}

function Fact({ name, value }: { name: string; value: string }) {
  return (
    <div className="card-row">
      <dt className="hint">{name}</dt>
      <dd className="grow selectable">{spell(value)}</dd>
    </div>
  );
}

function TarballField({ source, install }: { source: InstallSource; install: Install }) {
  const browse = useMutation({
    mutationFn: () => open({ title: "Berth's headless tarball" }),
    onSuccess: (picked) => picked !== null && install.setTarball(picked),
    onError: (error) => showFailure("Could not open the file picker", error),
  });
  return (
    <>
      {source.kind === "missing" && (
        <p className="hint">
          This machine's programs do not run there, and there is no address to download them from.
          Choose <code className="selectable">{spell(source.tarball)}</code>.
        </p>
      )}
      <div className="path-field">
        <TextField
          label={source.kind === "missing" ? "Tarball" : "Or from a tarball"}
          placeholder="Its path on this machine"
          data-default
          value={install.tarball}
          onChange={install.setTarball}
        />
        <Button disabled={browse.isPending} onClick={() => browse.mutate()}>
          <FolderOpen />
          Browse…
        </Button>
      </div>
    </>
  );
}
