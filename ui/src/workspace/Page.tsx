import { type ReactNode, useRef } from "react";
import { usePaneFocus } from "./focus";

interface Props {
  title: string;
  mark?: ReactNode;
  lead?: ReactNode;
  children?: ReactNode;
}

/** Fills the main area where there is no terminal. Its `data-default` control gets the focus. */
export function Page({ title, mark, lead, children }: Props) {
  const page = useRef<HTMLElement>(null);
  usePaneFocus(() => {
    const target = page.current?.querySelector<HTMLElement>("[data-default]") ?? page.current;
    target?.focus({ preventScroll: true });
  });
  return (
    <section className="page" aria-label={title} tabIndex={-1} ref={page}>
      <div className="page-column">
        <header className="page-header">
          {mark}
          <h1>{title}</h1>
          {lead && <p className="muted">{lead}</p>}
        </header>
        {children}
      </div>
    </section>
  );
}
