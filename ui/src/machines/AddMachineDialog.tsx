import { useQuery } from "@tanstack/react-query";
import { Server } from "lucide-react";
import { useState } from "react";
import { call } from "../api/call";
import { Choice, TextField } from "../design/Form";
import { SuggestField } from "../design/SuggestField";
import { matchNames } from "../design/suggestions";
import { count } from "../design/wording";
import { Dialog } from "../dialogs/Dialog";
import { useDialog } from "../dialogs/store";
import { useSubmit } from "../dialogs/useSubmit";
import { addMachine, showMachine } from "./actions";

export function AddMachineDialog() {
  const [name, setName] = useState("");
  const [byCommand, setByCommand] = useState(false);
  const [command, setCommand] = useState("");
  const { pending, error, submit } = useSubmit("Could not add the machine");
  const add = async () => {
    const dialog = useDialog.getState();
    await addMachine(name.trim(), byCommand ? command.trim() : undefined);
    if (useDialog.getState() === dialog) showMachine({ name: name.trim() });
  };
  const disabled = pending || !name.trim() || (byCommand && !command.trim());
  return (
    <Dialog
      title="Add a machine"
      description="Berth connects with your own ssh, keys and configuration, and opens no port there."
      error={error}
      submit={{ label: "Connect", run: () => submit(add), disabled }}
    >
      <NameField {...{ name, setName, byCommand }} />
      <Choice
        type="checkbox"
        label="Use a command instead of ssh"
        hint="Such as one that enters a container. Berth adds sh as its last word."
        checked={byCommand}
        onChange={(event) => setByCommand(event.target.checked)}
      />
      {byCommand && (
        <TextField
          label="Command"
          placeholder="docker exec -i box"
          value={command}
          onChange={setCommand}
        />
      )}
    </Dialog>
  );
}

interface NameProps {
  name: string;
  setName: (name: string) => void;
  byCommand: boolean;
}

function NameField({ name, setName, byCommand }: NameProps) {
  // No event reports an edit to ssh's file. Without suggestions a name can still be typed.
  const { data: hosts = [] } = useQuery({
    queryKey: ["ssh-hosts"],
    queryFn: () => call("machine.suggest", {}),
    gcTime: 0,
  });
  // A list of only what has been typed would just cover the form.
  const matches = byCommand ? [] : matchNames(hosts, name).filter((host) => host !== name);
  return (
    <div className="field">
      <SuggestField
        isDefault
        label="Name"
        placeholder={byCommand ? "What to call it" : "A Host in ~/.ssh/config, or user@host"}
        matches={matches}
        value={name}
        onChange={setName}
      >
        {hostItem}
      </SuggestField>
      {hosts.length > 0 && !byCommand && (
        <p className="hint">
          Press Down for the {count(hosts.length, "host")} in your ssh configuration.
        </p>
      )}
    </div>
  );
}

function hostItem(host: string) {
  return (
    <>
      <Server />
      <span className="truncate">{host}</span>
    </>
  );
}
