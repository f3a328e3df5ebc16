import { useQuery } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import { useEffect, useState } from "react";
import type { Task } from "../api/generated";
import { Button } from "../design/Button";
import { MenuButton } from "../design/Menu";
import { AFTER_SWITCH_MS } from "../workspace/title";
import { statusQuery } from "../worktree/status";
import { addressOfPort, openPort } from "./actions";

const MOST_LINKS = 3;

/** The ports on which the task's processes listen, as links. */
export function Ports({ task }: { task: Task }) {
  const ports = usePorts(task.id);
  if (ports.length === 0) return null;
  const more = ports.slice(MOST_LINKS).map((port) => ({
    label: addressOfPort(port),
    icon: Globe,
    run: () => openPort(port, task),
  }));
  return (
    <span className="status-ports">
      {ports.slice(0, MOST_LINKS).map((port) => (
        <Button
          key={port}
          variant="quiet"
          data-offer
          title={
            task.machine
              ? `Forward port ${port} from ${task.machine}, and open it`
              : `Open ${addressOfPort(port)}`
          }
          onClick={() => void openPort(port, task)}
        >
          <Globe />:{port}
        </Button>
      ))}
      {more.length > 0 && <MenuButton label="More ports" icon={Globe} items={more} />}
    </span>
  );
}

/** A task that is only stepped past is not asked. */
function usePorts(task: string): number[] {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(setSettled, AFTER_SWITCH_MS, task);
    return () => clearTimeout(timer);
  }, [task]);
  const { data } = useQuery({
    ...statusQuery(task),
    enabled: settled === task,
    select: ({ ports }) => ports,
  });
  return data ?? [];
}
