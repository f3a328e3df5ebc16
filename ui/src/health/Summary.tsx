import type { Health } from "../api/generated";
import { sizeOf, sum } from "./figures";

export function Summary({ health: { machine, tasks, gauges } }: { health: Health }) {
  const own = gauges.filter(({ resource }) => resource.endsWith("_memory"));
  const figures = [
    ["Tasks' memory", sizeOf(sum(tasks.map(({ memory }) => memory)))],
    ["Berth's memory", sizeOf(sum(own.map(({ value }) => value ?? 0)))],
    ["Free memory", sizeOf(machine.free_memory), machine.memory && `of ${sizeOf(machine.memory)}`],
    ["Free disk", sizeOf(machine.free_disk)],
  ];
  return (
    <dl className="health-summary selectable">
      {figures.map(([name, figure, whole]) => (
        <div key={name}>
          <dt className="hint">{name}</dt>
          <dd>
            {figure} {whole && <span className="hint">{whole}</span>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
