import { useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import type { DiskUse, TaskLoad } from "../api/generated";
import { Button } from "../design/Button";
import { Meter } from "../design/Meter";
import { ErrorNotice } from "../design/Notice";
import { byteSize } from "../design/wording";
import { openDialog } from "../dialogs/store";
import { useSettingsOn } from "../machines/settings";
import { against, sizeOf } from "./figures";
import { useHealthMachine } from "./machine";
import { diskQuery } from "./queries";
import { Section } from "./Section";

const MEGABYTE = 1_000_000;

/** In the core's order: sorting by use would move the rows every few seconds. */
export function TaskLoads({ loads }: { loads: TaskLoad[] }) {
  const machine = useHealthMachine();
  const { data: disk, error, isFetching, refetch } = useQuery(diskQuery(machine));
  const tools = (
    <>
      {!machine && (
        <Button variant="quiet" onClick={() => openDialog({ kind: "settings", section: "Limits" })}>
          Change the limits
        </Button>
      )}
      <Button variant="quiet" disabled={isFetching} onClick={() => void refetch()}>
        <RotateCw />
        {isFetching ? "Measuring the disk…" : "Measure the disk again"}
      </Button>
    </>
  );
  return (
    <Section title="Use by task" tools={tools}>
      {error && <ErrorNotice title="Could not measure the disk" error={error} />}
      <div className="card">
        {loads.length > 0 ? (
          <table className="loads">
            <thead>
              <tr>
                {["Task", "Memory", "Processes", "CPU", "Disk"].map((name) => (
                  <th key={name} scope="col">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {loads.map((load) => (
                <Load key={load.task} load={load} disk={disk} />
              ))}
            </tbody>
          </table>
        ) : (
          <p className="card-row hint">No task is open.</p>
        )}
      </div>
      {!!disk?.removed && (
        <p className="hint">
          Removed worktrees take {byteSize(disk.removed)} while they can be restored.
        </p>
      )}
    </Section>
  );
}

function Load({ load, disk }: { load: TaskLoad; disk: DiskUse | undefined }) {
  const { task, name, memory, processes, cpu_percent } = load;
  const limits = useSettingsOn(useHealthMachine(), (settings) =>
    task ? settings.limits : undefined,
  );
  return (
    <tr>
      <th scope="row" className="truncate" title={name}>
        {name}
      </th>
      {limits?.task_memory_mb ? (
        <Limited value={memory / MEGABYTE} limit={limits.task_memory_mb} unit="MB" />
      ) : (
        <td>{byteSize(memory)}</td>
      )}
      {limits?.task_processes ? (
        <Limited value={processes} limit={limits.task_processes} />
      ) : (
        <td>{processes}</td>
      )}
      <td title="100% is one core">{Math.round(cpu_percent)}%</td>
      <td>{sizeOf(disk?.tasks.find((each) => each.task === task)?.bytes)}</td>
    </tr>
  );
}

/** In the unit in which the limit was set. */
function Limited({ value, limit, unit }: { value: number; limit: number; unit?: string }) {
  return (
    <td>
      {Math.ceil(value).toLocaleString("en")}{" "}
      <span className="hint">
        of {limit.toLocaleString("en")} {unit}
      </span>
      <Meter {...against(value, limit)} />
    </td>
  );
}
