import "./meter.css";

interface Props {
  /** Of the limit, from 0. */
  share: number;
  tone?: "warning" | "danger";
}

/** Only a picture: the amounts stand beside it. */
export function Meter({ share, tone }: Props) {
  return (
    <div className="meter" data-tone={tone} aria-hidden>
      <div style={{ width: `${Math.min(1, share) * 100}%` }} />
    </div>
  );
}
