import { ChevronDown, ChevronRight, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { useViewport } from "../useViewport";

interface Props {
  /** Its item's. */
  number: number;
  icon: LucideIcon;
  heading: ReactNode;
  /** Until the user says otherwise. */
  startsOpen?: boolean;
  children: ReactNode;
}

/** What it hides is not drawn, and holds nothing that was loaded. */
export function Disclosure({ number, icon: Icon, heading, startsOpen = false, children }: Props) {
  const viewport = useViewport();
  const isOpen = useStore(viewport.state, ({ opened }) => opened.get(number)) ?? startsOpen;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <>
      <button
        type="button"
        className="item-line disclosure"
        aria-expanded={isOpen}
        onClick={() => viewport.open(number, !isOpen)}
      >
        <Icon />
        {heading}
        <Chevron className="disclosure-sign" />
      </button>
      {isOpen && children}
    </>
  );
}
