import "./notice.css";
import { CircleAlert, Hourglass, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { ApiError } from "../api/generated";
import { Prose } from "./Prose";
import { describeError } from "./wording";

const ICONS = { danger: CircleAlert, warning: TriangleAlert, pending: Hourglass };

interface Props {
  /** The first says what is wrong, and the second what to do. */
  lines: string[];
  title?: string;
  tone?: keyof typeof ICONS;
  /** Spans the top of a pane. */
  banner?: boolean;
  /** Buttons. */
  children?: ReactNode;
}

/** A failure's cause and remedy, where it happened. */
export function ErrorNotice({ error, ...props }: Omit<Props, "lines"> & { error: ApiError }) {
  return <Notice lines={describeError(error)} {...props} />;
}

export function Notice({ lines, title, tone = "danger", banner, children }: Props) {
  const [cause = "", remedy] = lines;
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "pending" ? "status" : "alert"}
      className={`notice ${tone} ${banner ? "banner" : ""}`}
    >
      <Icon />
      <div className="notice-text grow selectable">
        {title && <strong>{title}</strong>}
        <p>
          <Prose text={cause} />
        </p>
        {remedy && (
          <p className="muted">
            <Prose text={remedy} />
          </p>
        )}
      </div>
      {children && <div className="actions">{children}</div>}
    </div>
  );
}
