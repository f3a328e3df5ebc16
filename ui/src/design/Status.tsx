import "./status.css";
import {
  Archive,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleSlash,
  CircleX,
} from "lucide-react";

/** Each tone has a shape of its own, so that colour is never the only sign. */
const SHAPES = {
  running: Circle,
  changing: CircleDashed,
  finished: CircleCheck,
  failed: CircleX,
  interrupted: CircleSlash,
  quiet: CircleMinus,
  kept: Archive,
};

export interface Status {
  tone: keyof typeof SHAPES;
  word: string;
}

export function StatusMark({ tone }: Pick<Status, "tone">) {
  const Shape = SHAPES[tone];
  return <Shape className="status-mark" data-tone={tone} />;
}

export function StatusWord({ tone, word }: Status) {
  return (
    <span className="status-word" data-tone={tone}>
      {word}
    </span>
  );
}
