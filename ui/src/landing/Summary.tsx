import "./landing.css";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Prose } from "../design/Prose";
import { StatusMark } from "../design/Status";
import type { Standing } from "./standing";

interface Props {
  standing: Standing;
  warnings: string[];
  /** Sits at the right of the title. */
  aside?: ReactNode;
}

export function Summary({ standing: { tone, title, details }, warnings, aside }: Props) {
  return (
    <div className="landing-summary">
      <div className="landing-line">
        <StatusMark tone={tone} />
        <output className="grow">{title}</output>
        {aside}
      </div>
      <div className="landing-details hint selectable">
        {details.map((detail) => (
          <p key={detail}>
            <Prose text={detail} />
          </p>
        ))}
        {warnings.map((warning) => (
          <p key={warning} className="landing-line" data-warns>
            <TriangleAlert />
            {warning}
          </p>
        ))}
      </div>
    </div>
  );
}
