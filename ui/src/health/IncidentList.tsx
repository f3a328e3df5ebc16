import { useMutation } from "@tanstack/react-query";
import { History, TriangleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { call } from "../api/call";
import type { Incident } from "../api/generated";
import { Button } from "../design/Button";
import { ErrorNotice } from "../design/Notice";
import { Prose } from "../design/Prose";
import { clockTime } from "../design/time";
import { closeDialog } from "../dialogs/store";
import { onMachine } from "../machines/standing";
import { currentFacts } from "../workspace/current";
import { showStop } from "../workspace/navigation";
import { identify, TITLES, unseenOf, useIncidents } from "./incidents";
import { Rows, Section } from "./Section";
import { stopTelling } from "./telling";

const FIRST_ROWS = 3;

const occurrence = (incident: Incident) => `${incident.at} ${identify(incident)}`;

/** Marks them as seen once the page is visible. Those that were new look it until it closes. */
function useSeeing(incidents: Incident[]) {
  const [wereNew, setWereNew] = useState<string[]>([]);
  const { mutate, error } = useMutation({ mutationFn: () => call("incident.see", {}) });
  useEffect(() => {
    const unseen = unseenOf(incidents).map(occurrence);
    const see = () => {
      if (unseen.length === 0 || document.hidden) return;
      const listed = new Set(incidents.map(occurrence));
      setWereNew((before) => [...new Set([...before, ...unseen])].filter((id) => listed.has(id)));
      stopTelling();
      mutate();
    };
    see();
    document.addEventListener("visibilitychange", see);
    return () => document.removeEventListener("visibilitychange", see);
  }, [incidents, mutate]);
  const isNew = (incident: Incident) => !incident.is_seen || wereNew.includes(occurrence(incident));
  return { isNew, error };
}

export function IncidentList({ now }: { now?: number }) {
  const incidents = useIncidents();
  const { isNew, error } = useSeeing(incidents);
  const first = Math.max(FIRST_ROWS, incidents.findLastIndex(isNew) + 1);
  return (
    <Section title="Incidents">
      {error && <ErrorNotice title="Could not mark them as seen" error={error} />}
      <Rows items={incidents} first={first} empty="Nothing has gone wrong.">
        {(incident) => (
          <Row key={occurrence(incident)} incident={incident} isNew={isNew(incident)} now={now} />
        )}
      </Rows>
    </Section>
  );
}

function Row({ incident, isNew, now }: { incident: Incident; isNew: boolean; now?: number }) {
  const { kind, text, at, count } = incident;
  const facts = currentFacts();
  const place =
    facts?.sessions.find(({ id }) => id === incident.session) ??
    facts?.tasks.find(({ id }) => id === incident.task);
  const show = () => {
    closeDialog();
    if (place) showStop(place);
  };
  return (
    <div className="health-row incident">
      {isNew ? <TriangleAlert data-tone="warning" /> : <History />}
      <div className="grow selectable">
        <div className="row-title">
          <strong>{onMachine(TITLES[kind], incident.machine)}</strong>
          {isNew && (
            <span className="badge" data-tone="warning">
              New
            </span>
          )}
          <span className="hint">
            {count > 1 && `${count.toLocaleString("en")} times, last `}
            {clockTime(at, now)}
          </span>
        </div>
        <p className="muted">
          <Prose text={text} />
        </p>
      </div>
      {place && (
        <Button aria-label={`Show ${place.name}`} onClick={show}>
          Show
        </Button>
      )}
    </div>
  );
}
