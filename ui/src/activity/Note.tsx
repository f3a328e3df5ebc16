import type { LucideIcon } from "lucide-react";

interface Props {
  icon: LucideIcon;
  label: string;
  /** The first to go when room is short. */
  detail?: string;
  warns?: boolean;
  onClick: () => void;
}

export function Note({ icon: Icon, label, detail, warns, onClick }: Props) {
  return (
    <button
      type="button"
      className="note"
      aria-label={label}
      title={detail ? `${label}. ${detail}` : label}
      data-warns={warns || undefined}
      data-long={detail ? true : undefined}
      onClick={onClick}
    >
      <Icon />
      <span className="truncate">{label}</span>
      {detail && <span className="note-detail truncate">{detail}</span>}
    </button>
  );
}
