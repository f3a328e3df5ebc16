import { X } from "lucide-react";

/** For the pointer alone, since a tab list may hold only tabs. Others have "Close session". */
export function CloseTab({ name, onClick }: { name: string; onClick: () => void }) {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={`Close ${name}`}
      aria-hidden
      tabIndex={-1}
      onClick={onClick}
    >
      <X />
    </button>
  );
}
