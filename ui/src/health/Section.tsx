import { type ReactNode, useState } from "react";

interface Props {
  title: string;
  /** Sits at the end of the heading. */
  tools?: ReactNode;
  children: ReactNode;
}

export function Section({ title, tools, children }: Props) {
  return (
    <section className="health-section" aria-label={title}>
      <header>
        <h3 className="grow">{title}</h3>
        {tools}
      </header>
      {children}
    </section>
  );
}

const FIRST_ROWS = 5;
const MORE_ROWS = 50;

interface RowsProps<Item> {
  items: Item[];
  /** Said when there is none. */
  empty?: string;
  first?: number;
  children: (item: Item, index: number) => ReactNode;
}

/** A card that shows the first few, and more on request. */
export function Rows<Item>({ items, empty, first = FIRST_ROWS, children }: RowsProps<Item>) {
  const [added, setAdded] = useState(0);
  const hidden = items.length - first - added;
  return (
    <div className="card">
      {items.slice(0, first + added).map(children)}
      {items.length === 0 && <p className="card-row hint">{empty}</p>}
      {hidden > 0 && (
        <button type="button" className="card-row hint" onClick={() => setAdded(added + MORE_ROWS)}>
          Show {Math.min(hidden, MORE_ROWS)} more
        </button>
      )}
    </div>
  );
}
