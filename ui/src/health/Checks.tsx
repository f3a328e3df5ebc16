import { CircleCheck, CircleX, TriangleAlert } from "lucide-react";
import type { Check } from "../api/generated";
import { Prose } from "../design/Prose";
import { sentence } from "../design/wording";
import { Section } from "./Section";

const VERDICTS = {
  passed: { Icon: CircleCheck, tone: "success", word: "Passed" },
  warning: { Icon: TriangleAlert, tone: "warning", word: "Warning" },
  failed: { Icon: CircleX, tone: "danger", word: "Failed" },
};

export function Checks({ checks }: { checks: Check[] }) {
  return (
    <Section title="Set-up">
      <div className="card">
        {checks.map((check, index) => (
          <CheckRow key={index} check={check} />
        ))}
      </div>
    </Section>
  );
}

function CheckRow({ check: { name, verdict, detail, remedy } }: { check: Check }) {
  const { Icon, tone, word } = VERDICTS[verdict];
  return (
    <div className="health-row check">
      <Icon data-tone={tone} role="img" aria-label={word} />
      <span className="check-name">{name}</span>
      <div className="grow selectable">
        <p className={verdict === "passed" ? "muted" : undefined}>
          <Prose text={sentence(detail).replace(/\.$/, "")} />
        </p>
        {remedy && (
          <p className="hint">
            <Prose text={sentence(remedy)} />
          </p>
        )}
      </div>
    </div>
  );
}
