import "./machines.css";
import { Server, ServerOff } from "lucide-react";
import { useMachine } from "./store";
import { headlineOf, troubled } from "./standing";

/** Names the machine of something that is on another, and shows whether that is connected. */
export function MachineTag({ machine }: { machine: string | undefined }) {
  return machine !== undefined && <Tag name={machine} />;
}

function Tag({ name }: { name: string }) {
  const machine = useMachine(name);
  const isTroubled = machine && troubled([machine]).length > 0;
  return (
    <span
      className="machine-tag"
      data-troubled={isTroubled || undefined}
      title={machine && headlineOf(machine)}
    >
      {machine?.state === "connected" ? <Server /> : <ServerOff />}
      <span className="truncate">{name}</span>
    </span>
  );
}
